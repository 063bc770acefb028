package io.github.smbdirect.internal.limits;

import io.github.smbdirect.internal.evidence.log.KernelLog;
import io.github.smbdirect.internal.input.PastedText;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.tla.Specification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes inputs from the output of {@code ibv_devinfo -v}, or from a kernel log. */
public final class InputReader {
  private static final int LONGEST_DEVINFO = 1 << 22;
  private static final String UNNAMED = "(unnamed)";

  /** The kernel puts no blank after the colon, and never prints {@code hca_id}. */
  private static final Pattern DEVINFO = Pattern.compile("hca_id:|\\bmax_(?:qp_wr|sge):\\h+\\d");

  private static final Pattern FIELD =
      Pattern.compile(
          "\\b(hca_id|transport|max_sge|max_sge_rd|max_qp_wr|max_cqe|device_cap_flags|vendor_id|vendor_part_id):\\h*(\\V*)");

  /** The facts of a log that give an input. */
  private static final Map<Input, Fact> FACTS = new EnumMap<>(Input.class);

  static {
    // An attribute has one name in both.
    EnumSet.range(Input.MAX_SEND_SGE, Input.IWARP)
        .forEach(attribute -> FACTS.put(attribute, Quantity.valueOf(attribute.name()).of(null)));
    FACTS.put(Input.RECEIVE_CREDIT_MAX, Quantity.RECEIVE_CREDIT_MAX.of(Side.INITIATOR));
    FACTS.put(Input.RECEIVE_SIZE, Quantity.RECEIVE_SIZE_IN_FORCE.of(Side.INITIATOR));
    FACTS.put(Input.FRAGMENTED_SIZE, Quantity.MAX_FRAGMENTED_SIZE.of(Side.INITIATOR));
    FACTS.put(Input.READ_WRITE_SIZE, Quantity.MAX_READ_WRITE_SIZE.of(Side.LISTENER));
  }

  private InputReader() {}

  /**
   * Adds what {@code source} says, and closes it. {@code device} chooses among those of
   * ibv_devinfo.
   */
  public static void read(Source source, @Nullable String device, Inputs into) throws IOException {
    Map<String, Map<String, String>> devices = new LinkedHashMap<>();
    List<ConnectionReport> connections = new ArrayList<>();
    boolean anyLog = false;
    try (Unpacked unpacked = Unpacked.of(List.of(source))) {
      if (!unpacked.failures().isEmpty()) {
        throw unpacked.failures().getFirst();
      }
      for (Source file : unpacked.files()) {
        if (DEVINFO.matcher(file.previewText()).find()) {
          addDevices(file, devices);
        } else {
          anyLog |= addConnections(file, connections);
        }
      }
    }
    if (!devices.isEmpty()) {
      readDevice(source.name(), devices, device, into);
    } else if (device != null) {
      throw new UnreadableException(
          source.name(), "--device chooses from the output of ibv_devinfo, and this is none");
    } else if (!anyLog) {
      throw new UnreadableException(
          source.name(), "neither the output of ibv_devinfo -v nor a kernel log of SMB Direct");
    }
    readLog(source.name(), connections, into);
  }

  private static void readDevice(
      String file, Map<String, Map<String, String>> devices, @Nullable String device, Inputs into)
      throws UnreadableException {
    String name =
        device == null && devices.size() == 1 ? devices.keySet().iterator().next() : device;
    Map<String, String> fields = devices.get(name);
    if (name == null || fields == null) {
      throw new UnreadableException(
          file, "choose one of its devices with --device: " + String.join(", ", devices.keySet()));
    }
    for (Input input :
        List.of(Input.MAX_SGE_RD, Input.MAX_QP_WR, Input.MAX_CQE, Input.DEVICE_CAP_FLAGS)) {
      String value = fields.get(input.key());
      if (value != null) {
        into.read(input, value, file);
      }
    }
    Driver.of(name, fields.getOrDefault("vendor_id", ""), fields.getOrDefault("vendor_part_id", ""))
        .ifPresent(into::driver);
    String transport = fields.getOrDefault("transport", "");
    if (transport.startsWith("iWARP") || transport.startsWith("InfiniBand")) {
      into.read(Input.IWARP, transport.startsWith("iWARP") ? "1" : "0", file);
    }
    String sges = fields.get("max_sge");
    if (sges == null) {
      into.notes.add(file + " has no max_sge: ibv_devinfo prints the limits only with -v.");
      return;
    }
    into.read(Input.MAX_SEND_SGE, sges, file);
    into.read(Input.MAX_RECV_SGE, sges, file);
    into.notes.add(
        "ibv_devinfo's max_sge, the smaller of max_send_sge and max_recv_sge, stands for both. It never prints max_sgl_rd or max_fast_reg_page_list_len, which are the driver's usual ones if that is known (--driver).");
  }

  private static void addDevices(Source source, Map<String, Map<String, String>> devices)
      throws IOException {
    var text = new StringBuilder();
    var reader = source.text();
    char[] buffer = new char[1 << 14];
    for (int read = reader.read(buffer); read >= 0; read = reader.read(buffer)) {
      if (text.append(buffer, 0, read).length() > LONGEST_DEVINFO) {
        throw new UnreadableException(
            source.name(),
            "more than " + LONGEST_DEVINFO + " characters is too long for ibv_devinfo");
      }
    }
    String name = UNNAMED;
    for (Matcher field = FIELD.matcher(text); field.find(); ) {
      String key = field.group(1);
      String value = field.group(2).replaceAll("\\h+", " ").strip();
      name = key.equals("hca_id") ? value : name;
      String before =
          devices.computeIfAbsent(name, _ -> new LinkedHashMap<>()).putIfAbsent(key, value);
      // Tag matching has a max_sge of its own, which comes after the device's.
      if (before != null && !before.equals(value) && !key.equals("max_sge")) {
        throw new UnreadableException(
            source.name(), "%s of %s is both %s and %s".formatted(key, name, before, value));
      }
    }
  }

  /** Tells whether the file is a kernel log. */
  private static boolean addConnections(Source file, List<ConnectionReport> connections)
      throws IOException {
    if (PastedText.isBinary(file)) {
      return false;
    }
    var log = new KernelLog(Specification.bundled(), file.name());
    var text = new PastedText(file);
    for (PastedText.Line line = text.next(); line != null; line = text.next()) {
      log.take(line);
    }
    return log.judge(connections, new ArrayList<>());
  }

  private static void readLog(String file, List<ConnectionReport> connections, Inputs into)
      throws UnreadableException {
    for (Map.Entry<Input, Fact> fact : FACTS.entrySet()) {
      Input input = fact.getKey();
      Set<String> values = values(connections, fact.getValue());
      if (values.size() == 1) {
        into.read(input, values.iterator().next(), file);
      } else if (values.size() > 1 && !into.get(input).known()) {
        throw new UnreadableException(
            file,
            "%s has the values %s: choose one with %s"
                .formatted(input.key(), String.join(" and ", values), input.flag()));
      }
    }
    Set<String> pools = values(connections, Quantity.RW_CREDITS.of(null));
    if (pools.size() == 1 && pools.iterator().next().matches("\\d{1,9}")) {
      into.loggedPool = OptionalLong.of(Long.parseLong(pools.iterator().next()));
    } else if (!pools.isEmpty()) {
      into.notes.add(
          "The log's pools of rw credits (" + String.join(", ", pools) + ") are not used.");
    }
  }

  private static Set<String> values(List<ConnectionReport> connections, Fact fact) {
    Set<String> values = new TreeSet<>();
    for (ConnectionReport connection : connections) {
      if (connection.facts().get(fact) instanceof Fact.Logged(List<String> numerals)) {
        values.addAll(numerals);
      }
    }
    return values;
  }
}
