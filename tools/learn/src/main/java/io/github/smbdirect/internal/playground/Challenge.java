package io.github.smbdirect.internal.playground;

import io.github.smbdirect.internal.bugs.BugFiles;
import java.util.List;

/**
 * One goal, tried in one or more games: first with a fault, and then against its fixes. The words
 * never say whether the goal can be reached. The page takes that from the graph.
 *
 * @param goal the name of a predicate in Playground.tla
 * @param task the goal in plain words
 */
record Challenge(String title, String goal, String task, List<Round> rounds) {
  /**
   * @param id what follows "#" in a link
   * @param game its name in Playground.tla
   * @param model the model in {@code spec/models/} that explores the same question more widely
   * @param moral what a player who wins has seen
   */
  record Round(String id, String title, String game, String model, String story, String moral) {}

  static final List<Challenge> ALL =
      List.of(
          freePlay(), noReceive(), bothMute(), linuxMute(), overGrant(), brokenTrain(), stall());

  private static String bug(String code) {
    return " This is the known bug " + BugFiles.BUNDLED.named(code) + ".";
  }

  private static Challenge freePlay() {
    return new Challenge(
        "Free play",
        "AllDelivered",
        "Get each end's message to the other, and leave the wire empty.",
        List.of(
            new Round(
                "free-play",
                "All rules",
                "free",
                "any-endpoint",
                """
                You play both ends of a new connection. Each Send needs a buffer that the other \
                end has posted, called a receive, and costs a credit. A Send can also grant \
                credits, one for each receive that you have posted. Only the client starts with \
                a credit, and its message is so long that it needs two Sends.\
                """,
                "Every message has arrived, and no Send ever lacked a receive. Play on, if you like.")));
  }

  private static Challenge noReceive() {
    return new Challenge(
        "Send with no receive",
        "NoReceiveFound",
        "Make a Send arrive where no receive is posted.",
        List.of(
            new Round(
                "no-receive",
                "Credits ignored",
                "without-credit",
                "without-send-without-credit",
                """
                The network card, or adapter, writes each Send that arrives straight into a buffer \
                that was posted beforehand. It has nowhere else to put it. In this round you may \
                send data without a credit.\
                """,
                """
                The adapter had nowhere to put the Send, and broke the connection. A credit is the \
                peer's promise that this will not happen.\
                """),
            new Round(
                "no-receive-fixed",
                "The fix: credits",
                "with-all-rules",
                "any-endpoint",
                "Now every Send needs a credit, and every credit needs a posted receive behind it.",
                "The rules for credits have a hole.")));
  }

  private static Challenge bothMute() {
    return new Challenge(
        "Leave both ends mute",
        "BothMute",
        "Leave neither end able to send, with the wire empty and every receive posted.",
        List.of(
            new Round(
                "both-mute",
                "No last-credit rule",
                "without-last-credit",
                "without-last-credit",
                """
                A grant travels in a message, and a message costs a credit. In this round you may \
                spend your last credit on a message that grants nothing.\
                """,
                """
                Both ends have receives to offer, and neither has a credit with which to say so. \
                Nothing but a time-out can end this.\
                """),
            new Round(
                "both-mute-fixed",
                "The fix: the rule",
                "with-all-rules",
                "any-endpoint",
                "Now an end may spend its last credit only on a message that grants one.",
                "The last-credit rule is not enough.")));
  }

  private static Challenge linuxMute() {
    return new Challenge(
        "Hang two kernels",
        "BothMute",
        "Leave neither kernel able to send, with the wire empty and no job left to run.",
        List.of(
            new Round(
                "linux-mute",
                "Linux 6.18",
                "B3",
                "B3",
                """
                Both ends run Linux 6.18.0. The code decides what each \
                thread does; you decide which runs next. A sender grants the receives that the \
                refill job has posted by then, and spends its last credit even if that is none.\
                """,
                "The last credit left without a grant, so no grant can ever follow." + bug("B3")),
            new Round(
                "linux-mute-kernel-fix",
                "The kernel's fix",
                "B3-kernel-fix",
                "B3-kernel-fix",
                """
                In Linux 7.0 a sender holds back a last credit that grants nothing, but only if it \
                believes that the peer has no credit. Can that belief be out of date?\
                """,
                """
                Each end counted a credit that its peer had already spent, or was about to. So in \
                our model the kernel's fix leaves a way open.\
                """
                    + bug("H1")),
            new Round(
                "linux-mute-fixed",
                "Our fix",
                "B3-fixed",
                "B3-fixed",
                """
                With the change that this project proposes, a last credit always waits for \
                something to grant, and each end keeps a spare receive for it.\
                """,
                "Our fix has a hole.")));
  }

  private static Challenge overGrant() {
    return new Challenge(
        "Grant too much",
        "OverGranted",
        "Make the server grant a credit that has no receive behind it.",
        List.of(
            new Round(
                "over-grant",
                "Linux 6.18",
                "B1",
                "B1",
                """
                You decide which of the server's threads takes its next small step. Its grant job \
                reads the counter "posted", then the counter "granted", and grants the difference. \
                Each Send that arrives lowers both counters. What if one comes at a bad moment?\
                """,
                """
                The arrival fell between the two reads, so the difference was one \
                too large. A client that spends all its credits now breaks the connection.\
                """
                    + bug("B1")),
            new Round(
                "over-grant-fixed",
                "The kernel's fix",
                "B1-fixed",
                "B1-fixed",
                """
                The fix adds a counter, "available", of the receives that are posted and not yet \
                granted. A sender reads it and sets it to 0 in one step, which nothing can interrupt.\
                """,
                "The kernel's fix has a hole.")));
  }

  private static Challenge brokenTrain() {
    return new Challenge(
        "Interrupt a train",
        "Disconnection",
        "Make the client end the connection over something that the server sent.",
        List.of(
            new Round(
                "broken-train",
                "Linux 6.18",
                "B5",
                "B5",
                """
                A long message travels as a train of fragments, each of which says how many bytes \
                are still to follow. The server's writer sends such a train. Its grant job sends \
                empty messages, which say that none follow. You decide which thread runs next.\
                """,
                "The empty message ended the train early, so the client had to give up."
                    + bug("B5")),
            new Round(
                "broken-train-fixed",
                "The kernel's fix",
                "B5-fixed",
                "B5-fixed",
                "With the fix, the writer holds a lock from its first fragment to its last.",
                "The kernel's fix has a hole.")));
  }

  private static Challenge stall() {
    return new Challenge(
        "Stall a stream",
        "StreamStalled",
        "Bring everything to a stop while the client still has a message to send.",
        List.of(
            new Round(
                "stall",
                "Linux, shared module",
                "H2",
                "H2",
                """
                Both ends run the smbdirect module that Linux's client and server share. The client \
                sends four messages and gets no replies. The refill job queues a grant after it \
                posts, unless just one receive was missing. You decide which thread runs next.\
                """,
                """
                The server kept up so well that it never granted. It has credits and receives, \
                but nothing in its code tells it to send.\
                """
                    + bug("H2")),
            new Round(
                "stall-fixed",
                "Our fix",
                "H2-fixed",
                "H2-fixed",
                """
                With the change that this project proposes, the refill job queues a grant when the \
                peer runs low, however many receives were missing.\
                """,
                "Our fix has a hole.")));
  }
}
