package io.github.smbdirect.verbs.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import java.io.Writer;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Has gcc check every size, offset and constant against the installed headers. */
class AbiInGuest {
  private static final String HEADERS =
      """
      #include <errno.h>
      #include <fcntl.h>
      #include <poll.h>
      #include <stddef.h>
      #include <sys/epoll.h>
      #include <sys/eventfd.h>
      #include <rdma/rdma_cma.h>
      """;
  private static final String WRONG_CLAIM = "sizeof(struct ibv_sge) == 17";

  @Test
  void layoutsAndConstantsAreThoseOfTheHeaders() throws Exception {
    List<String> claims = new ArrayList<>(List.of(WRONG_CLAIM));
    for (Struct struct : Struct.values()) {
      claims.add("sizeof(%s) == %d".formatted(type(struct), struct.size));
    }
    for (Member member : Member.values()) {
      String type = type(member.struct);
      claims.add("offsetof(%s, %s) == %d".formatted(type, member.path, member.offset));
      claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(type, member.path, member.size));
    }
    for (Class<?> holder :
        List.of(Constants.class, IbvMr.class, IbvQP.class, IbvSendWR.class, RdmaCm.class)) {
      for (Field field : holder.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) {
          claims.add(field.getName() + " == " + field.get(null));
        }
      }
    }
    for (Enum<?>[] values :
        List.<Enum<?>[]>of(IbvWC.IbvWcStatus.values(), RdmaCmEvent.EventType.values())) {
      for (Enum<?> value : values) {
        claims.add(value.name() + " == " + value.ordinal());
      }
    }

    assertThat(errorsOfGcc(claims)).singleElement().asString().contains(WRONG_CLAIM);
  }

  @Test
  void everyFunctionIsInTheLibraries() throws Exception {
    for (Function function : Function.values()) {
      assertThat(Libraries.load().find(function.symbol())).as(function.symbol()).isPresent();
    }
  }

  private static String type(Struct struct) {
    return "struct " + struct.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> errorsOfGcc(List<String> claims) throws Exception {
    Process gcc =
        new ProcessBuilder("gcc", "-fsyntax-only", "-fdiagnostics-plain-output", "-xc", "-")
            .redirectErrorStream(true)
            .start();
    try (Writer source = gcc.outputWriter()) {
      source.write(HEADERS);
      for (String claim : claims) {
        source.write("_Static_assert(%s, \"%s\");\n".formatted(claim, claim));
      }
    }
    return gcc.inputReader().lines().toList();
  }
}
