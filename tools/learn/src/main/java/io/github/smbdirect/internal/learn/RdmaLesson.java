package io.github.smbdirect.internal.learn;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.util.List;

final class RdmaLesson implements Experiments {
  private static final int MIB = 1 << 20;

  @Override
  public Results run(LessonTools tools) throws IOException {
    Run inline = tools.run(Run.end(Settings.builder()), Run.end(Settings.builder(), Run.send(MIB)));
    Run read = request(tools, new Scenario.Rdma(true, MIB, 1));
    Run write = request(tools, new Scenario.Rdma(false, MIB, 1));
    return new Results()
        .show("read", new Diagram(read).ofMessages().of("PostRead", "ReadCompleted").draw())
        .show(
            "cost",
            Exhibit.grid(
                List.of("way", "Sends with payload", "RDMA Writes"),
                List.of(cost("in fragments", inline), cost("by RDMA Write, and a reply", write))))
        .quote("topUp", read.fragments(Side.LISTENER).getFirst().number("creditsGranted"))
        .quote("payload", inline.fragments(Side.LISTENER).getFirst().number("dataLength"));
  }

  /** The initiator asks, and the listener moves the data and replies. */
  private static Run request(LessonTools tools, Scenario.Rdma transfer) throws IOException {
    return tools.run(
        Run.end(Run.credits(10), Run.send(100)),
        Run.end(Run.credits(10), new Scenario.Await(1), transfer, Run.PAUSE, Run.send(80)));
  }

  private static List<String> cost(String way, Run run) {
    return List.of(
        way,
        Text.number(run.fragments(Side.LISTENER).size()),
        Text.number(run.all(Side.LISTENER, "PostWrite").size()));
  }

  @Override
  public Question question(LessonTools tools) throws IOException {
    Run run = request(tools, new Scenario.Rdma(false, 4 * MIB, 1));
    return Question.ofNumber(
            "A client asks for 4 MiB. The server delivers them by RDMA Write, and then sends a reply of 80 bytes. How many credits does the server spend?",
            Question.Unit.CREDITS,
            run.all(Side.LISTENER, "SendData").size(),
            "Only the reply needs a receive, and so a credit. An RDMA Write costs none, however long it is.",
            "A credit stands for a receive. Count only what lands in one of the client's receives.")
        .mistake(
            0, "The RDMA Write is free, but the reply is an ordinary Send, and needs a receive.")
        .mistake(
            2,
            "An RDMA Write goes straight into the registered buffer. It uses no receive, and so no credit.")
        .mistake(
            4, "Credits count Sends, and not MiB. The size of an RDMA Write makes no difference.")
        .mistake(
            5,
            "The reply does cost a credit, but the data costs none, however many RDMA Writes carry it.");
  }
}
