package io.github.smbdirect.internal.learn;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.List;

final class NegotiationLesson implements Experiments {
  @Override
  public Results run(LessonTools tools) throws IOException {
    Run run =
        tools.run(
            Run.end(Settings.builder()),
            Run.end(Run.credits(10).maxSendSize(4096).maxReceiveSize(1024)));
    Run.Step request = run.first(Side.INITIATOR, "SendRequest");
    Run.Step response = run.first(Side.LISTENER, "SendResponse");
    Run.Step agreed = run.first(Side.INITIATOR, "ReceiveResponse");
    return new Results()
        .show("request", Exhibit.Header.of(tools.spec(), request))
        .show("response", Exhibit.Header.of(tools.spec(), response))
        .show(
            "agreed",
            Exhibit.grid(
                List.of("what was settled", "initiator", "listener"),
                List.of(
                    row("largest Send that it may make", agreed, "maxSendSize"),
                    row("size of its receives", agreed, "maxReceiveSize"),
                    row("largest message that it may send", agreed, "maxFragmentedSendSize"),
                    row("credits that it holds", agreed, "sendCredits"))))
        .quote("asked", request.number("creditsRequested"))
        .quote("preferred", request.number("preferredSendSize"))
        .quote("offered", request.number("maxReceiveSize"))
        .quote("granted", response.number("creditsGranted"))
        .quote("peerPrefers", response.number("preferredSendSize"))
        .quote("peerOffers", response.number("maxReceiveSize"))
        .quote("sendSize", agreed.stateOf(Side.INITIATOR, "maxSendSize"))
        .quote("receiveSize", agreed.stateOf(Side.INITIATOR, "maxReceiveSize"));
  }

  private static List<String> row(String title, Run.Step step, String field) {
    return List.of(
        title,
        Text.number(step.stateOf(Side.INITIATOR, field)),
        Text.number(step.stateOf(Side.LISTENER, field)));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    Run run =
        tools.run(
            Run.end(Settings.builder().maxSendSize(4096).maxReceiveSize(8192), Run.send(20_000)),
            Run.end(Settings.builder().maxSendSize(1364).maxReceiveSize(2048)));
    return Question.ofNumber(
            "An initiator prefers Sends of 4,096 bytes, and its receives hold 8,192. The listener prefers Sends of 1,364 bytes, and its receives hold 2,048. How large is the largest Send that the initiator then makes?",
            Question.Unit.BYTES,
            run.all(Side.INITIATOR, "SendData").stream()
                .mapToInt(step -> step.number("length"))
                .max()
                .orElseThrow(),
            "It is the smaller of what the initiator prefers and what the listener's receives hold. The other two figures decide the other direction.",
            "The answer is one of the four sizes. Two of them are about Sends that go from the initiator to the listener.")
        .mistake(
            4096,
            "That is what the initiator would like. But such a Send would not fit into the listener's receives, and would break the connection.")
        .mistake(
            8192,
            "That is the size of the initiator's own receives. Its Sends land in those of the listener.")
        .mistake(
            1364,
            "That is the size of the listener's Sends. Each direction is settled by itself, so it does not bind the initiator.");
  }
}
