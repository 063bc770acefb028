package io.github.smbdirect.internal.pages;

import io.github.smbdirect.internal.protocol.WireMessage;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.data.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One field of a message's header, explained.
 *
 * @param name as the specification has it
 * @param title as MS-SMBD writes it
 * @param size in bytes
 */
public record HeaderField(String name, String title, int offset, int size, String meaning) {
  private static final Map<String, String> MEANINGS =
      Map.ofEntries(
          Map.entry("minVersion", "The oldest version that the sender speaks. 0x0100 is 1.0."),
          Map.entry("maxVersion", "The newest version that the sender speaks."),
          Map.entry("negotiatedVersion", "The version that the listener chose."),
          Map.entry("reserved", "Unused."),
          Map.entry("creditsRequested", "How many credits the sender would like to hold."),
          Map.entry("creditsGranted", "New credits for the receiver, each a posted receive."),
          Map.entry("status", "0, or the NTSTATUS of a refusal."),
          Map.entry("maxReadWriteSize", "The most bytes for one request's RDMA Reads or Writes."),
          Map.entry("preferredSendSize", "The largest Send that the sender wants to make."),
          Map.entry("maxReceiveSize", "The largest Send that the sender's receives hold."),
          Map.entry("maxFragmentedSize", "The largest message that the sender will reassemble."),
          Map.entry("flags", "1 asks for a prompt answer: a keepalive."),
          Map.entry("remainingDataLength", "Bytes of this message still to follow."),
          Map.entry("dataOffset", "Where the payload starts, after padding to 8 bytes."),
          Map.entry("dataLength", "Bytes of payload in this fragment."));

  /** Returns the header of the message that a step sends, accepts or refuses, if it has one. */
  public static List<HeaderField> of(Specification spec, String step) {
    List<HeaderField> header = new ArrayList<>();
    int offset = 0;
    for (WireMessage message : WireMessage.values()) {
      if (message.sendStep().equals(step.replaceFirst("^(Receive|Refuse)", "Send"))) {
        for (String name : message.fields()) {
          int size = spec.stepShape(step).types().get(name) == FieldType.U16 ? 2 : 4;
          header.add(
              new HeaderField(
                  name, Html.capital(name), offset, size, MEANINGS.getOrDefault(name, "")));
          offset += size;
        }
      }
    }
    return header;
  }
}
