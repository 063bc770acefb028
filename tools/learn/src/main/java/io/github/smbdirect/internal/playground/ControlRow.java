package io.github.smbdirect.internal.playground;

/** A line of an end's controls, in the order shown. Each move belongs to one. */
enum ControlRow {
  TRIAL("Can it still send?"),
  POST("Receives"),
  DATA("Send data"),
  WHOLE("Send it all at once"),
  EMPTY("Send no data"),
  SENDER("Sender"),
  WRITER("Writer"),
  JOB("Grant job"),
  HANDLER("Handler"),
  REFILL("Refill job"),
  WIRE("Wire");

  final String title;

  ControlRow(String title) {
    this.title = title;
  }

  static ControlRow of(Move move) {
    End end = move.before();
    return switch (move.name()) {
      case "Arrive" -> WIRE;
      case "PostReceive" -> end.runsLinux() ? REFILL : POST;
      case "SendData" -> ofSend(move, end);
      default ->
          switch (move.step().text("by")) {
            case "writer" -> WRITER;
            case "job" -> JOB;
            case "handler" -> HANDLER;
            case "refill" -> REFILL;
            default -> SENDER;
          };
    };
  }

  private static ControlRow ofSend(Move move, End end) {
    boolean empty = move.number("dataLength") == 0;
    if (end.runsLinux()) {
      return empty ? JOB : WRITER;
    }
    if (!end.byPlayer()) {
      return SENDER;
    }
    if (empty) {
      return EMPTY;
    }
    return move.number("length") > end.endpoint().number("maxSendSize") ? WHOLE : DATA;
  }
}
