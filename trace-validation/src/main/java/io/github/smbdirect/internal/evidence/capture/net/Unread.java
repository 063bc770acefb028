package io.github.smbdirect.internal.evidence.capture.net;

import io.github.smbdirect.internal.results.Figure;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.Phrase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts the frames whose link or tunnel is not understood, so that a report can name it. */
public final class Unread {
  private static final int MAX_NAMED = 8;

  /** What a number says the type of. */
  enum Layer {
    LINK("Link type %d"),
    ERF("ERF type %d"),
    ETHERNET("EtherType 0x%04x"),
    IP("IP protocol %d"),
    UDP("UDP port %d"),
    GRE("GRE type 0x%04x"),
    GENEVE("Geneve type 0x%04x"),
    NESTING("more than %d tunnels");

    private final String format;

    Layer(String format) {
      this.format = format;
    }
  }

  private record Wrapping(Layer layer, int number) {
    @Override
    public String toString() {
      String name = tunnelName(layer, number);
      String type = layer.format.formatted(number);
      return name.isEmpty() ? type : name + " (" + type + ")";
    }
  }

  private final Map<Wrapping, Long> frames = new LinkedHashMap<>();

  private static String tunnelName(Layer layer, int number) {
    return switch (layer) {
      case ETHERNET ->
          switch (number) {
            case 0x8847, 0x8848 -> "MPLS";
            case 0x8864 -> "PPPoE";
            case 0x88e5 -> "MACsec";
            case 0x88e7 -> "MAC-in-MAC";
            case 0x8926 -> "VN-Tag";
            case 0x894f -> "NSH";
            default -> "";
          };
      case IP ->
          switch (number) {
            case 50, 51 -> "IPsec";
            case 97 -> "EtherIP";
            case 115 -> "L2TP";
            case 137 -> "MPLS";
            default -> "";
          };
      case UDP ->
          switch (number) {
            case 1701 -> "L2TP";
            case 2152 -> "GTP";
            case 4500 -> "IPsec";
            case 4754 -> "GRE";
            case 4790 -> "VXLAN-GPE";
            case 6635 -> "MPLS";
            case 37008 -> "TZSP";
            case 51820 -> "WireGuard";
            default -> "";
          };
      default -> "";
    };
  }

  void add(Layer layer, int number) {
    var wrapping = new Wrapping(layer, number);
    if (frames.size() < MAX_NAMED || frames.containsKey(wrapping)) {
      frames.merge(wrapping, 1L, Long::sum);
    }
  }

  /** For a layer at which most numbers are plain other traffic. */
  void addIfTunnel(Layer layer, int number) {
    if (!tunnelName(layer, number).isEmpty()) {
      add(layer, number);
    }
  }

  public List<Observation> links() {
    return wrappings(true)
        .map(link ->
            Observation.gap("%s is not supported, so %s could not be read.", link, count(link))
                .advising("Record on an Ethernet or InfiniBand interface."))
        .toList();
  }

  /** Returns a sentence for each tunnel. */
  public Phrase tunnels() {
    return wrappings(false)
        .map(tunnel -> Phrase.of("%s in %s could not be read.", count(tunnel), tunnel))
        .collect(Phrase.joining(" "));
  }

  private Stream<Wrapping> wrappings(boolean links) {
    return frames.keySet().stream()
        .filter(one -> links == (one.layer == Layer.LINK || one.layer == Layer.ERF));
  }

  private Figure count(Wrapping wrapping) {
    return Figure.count("frames", frames.getOrDefault(wrapping, 0L), "frame");
  }
}
