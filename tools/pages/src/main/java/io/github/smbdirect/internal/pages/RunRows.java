package io.github.smbdirect.internal.pages;

import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Balance;
import io.github.smbdirect.internal.timeline.Moment;
import io.github.smbdirect.internal.timeline.Span;
import io.github.smbdirect.internal.timeline.Stretch;
import io.github.smbdirect.internal.timeline.UpperMessage;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.Datum;
import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a timeline into the compact rows that {@code run.js} reads. A null is an unknown value. */
final class RunRows {
  /** In the order in which run.js names them. */
  private static final List<Moment.Kind> KINDS =
      List.of(
          Moment.Kind.SENT,
          Moment.Kind.RECEIVED,
          Moment.Kind.RDMA,
          Moment.Kind.LOCAL,
          Moment.Kind.INCIDENT);

  private static final int LONGEST_TEXT = 300;
  private static final int STARVED = 1;
  private static final int IN_TRAIN = 2;
  private static final int BROKE = 4;

  private final Specification spec;
  private final Viewer viewer;
  private final List<String> steps;
  private final List<String> names = new ArrayList<>();

  RunRows(Specification spec, Viewer viewer) {
    this.spec = spec;
    this.viewer = viewer;
    steps = List.copyOf(spec.steps().keySet());
  }

  /** Returns the names of upper-layer messages, by the numbers that the rows give for them. */
  List<String> names() {
    return names;
  }

  List<List<@Nullable Object>> of(Viewer.Run run) {
    // The first case of each finding is kept, so these tell whether any finding stands.
    boolean convicted =
        run.timeline().spans().stream()
            .anyMatch(span ->
                span instanceof Moment moment
                    && moment.cases().stream()
                        .map(run.standing())
                        .anyMatch(standing -> standing != Standing.WITHDRAWN));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Span span : run.timeline().spans()) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add(span.nanos() / 1000);
      switch (span) {
        case Moment moment -> moment(moment, run, row);
        case Stretch stretch -> stretch(stretch, convicted, row);
      }
      rows.add(row);
    }
    return rows;
  }

  private void moment(Moment moment, Viewer.Run run, List<@Nullable Object> row) {
    Collections.addAll(row, KINDS.indexOf(moment.kind()), moment.side().index(), moment.place());
    for (Balance balance : List.of(moment.initiator(), moment.listener())) {
      row.add(count(balance.credits()));
      row.add(count(balance.posted()));
      row.add(marks(balance.starved(), balance.unsent() > 0));
    }
    row.add(text(moment.note()));
    row.add(moment.partOf() == null ? List.of() : partOf(moment.partOf()));
    row.add(moment.step() == null ? List.of() : step(moment.step()));
    for (Moment.Case broken : moment.cases()) {
      Standing standing = run.standing().apply(broken);
      if (standing != Standing.WITHDRAWN) {
        row.add(viewer.caseOf(broken, standing));
      }
    }
  }

  private List<Long> partOf(UpperMessage message) {
    if (!names.contains(message.name())) {
      names.add(message.name());
    }
    return List.of(message.number(), (long) names.indexOf(message.name()), message.numberOfName());
  }

  private List<@Nullable Object> step(Fields step) {
    String name = step.text(Fields.STEP);
    List<@Nullable Object> values = new ArrayList<>();
    values.add(steps.indexOf(name));
    for (Map.Entry<String, FieldType> field : spec.stepShape(name).types().entrySet()) {
      values.add(
          switch (step.get(field.getKey())) {
            case Datum.Int(long number) ->
                field.getValue() == FieldType.U32 ? number & 0xFFFF_FFFFL : number;
            case Datum.Bool(boolean truth) -> truth;
            case Datum.Text(String text) -> text(text);
            case Datum.Unknown _, Datum.Struct _ -> null;
          });
    }
    return values;
  }

  private static void stretch(Stretch stretch, boolean convicted, List<@Nullable Object> row) {
    Collections.addAll(row, -stretch.count(), stretch.firstPlace(), stretch.lastPlace());
    for (Stretch.Range range : List.of(stretch.initiator(), stretch.listener())) {
      row.add(count(range.least()));
      row.add(count(range.most()));
      row.add(marks(range.starved(), range.inTrain()) | (range.broke() && convicted ? BROKE : 0));
    }
  }

  private static int marks(boolean starved, boolean inTrain) {
    return (starved ? STARVED : 0) | (inTrain ? IN_TRAIN : 0);
  }

  private static @Nullable Integer count(int value) {
    return value == Balance.UNKNOWN ? null : value;
  }

  private static String text(String text) {
    return Text.printable(
        text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
  }
}
