package io.github.smbdirect.internal.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.internal.gateway.smb2.CannotCarryException;
import io.github.smbdirect.internal.gateway.smb2.Translator;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a script, {@code >N} is an encrypted request of N bytes, and {@code <N} such a response. */
class EncryptedReadsTest {
  private static final String OFFLOADED_READ = ">128 <4176";

  private Translator translator = new Translator(TranslatorTest.client(16), false, _ -> {});

  @ParameterizedTest
  @CsvSource({
    "a page,                          false, >128 <4176",
    "one byte,                        false, >128 <81",
    "after STATUS_PENDING,            false, >128 <73 <4176",
    "behind the answer to a WRITE,    false, >200 >128 <80 <4176",
    "behind a WRITE that was pending, false, >200 <73 >128 <80 <4176",
    "after an oplock break,           false, >200 <88 >128 <80 <4176",
    "inline READs and WRITEs,         true,  >113 <4176 >4208 <80 >127 >129 <500 <500",
    "a WRITE of 16 bytes,             true,  >128 <80 >113 <4176",
    "the same beside another,         true,  >128 >200 <80 <80 >113 <4176"
  })
  void dataThatMayAnswerAnOffloadedReadIsKeptBack(String what, boolean passes, String script) {
    assertThat(passes(script)).as(what).isEqualTo(passes);
  }

  @ParameterizedTest
  @CsvSource({
    "5, 19, true, false",
    "6, 2, true, false",
    "6, 12, false, false",
    "6, 3, true, true",
    "6, 12, true, true",
    "7, 0, true, true",
    "10, 0, true, true"
  })
  void aClientThatGivesALaterVersionIsTrusted(int major, int minor, boolean valid, boolean passes)
      throws IOException {
    ByteBuffer setup = Smb2.request(Smb2.SESSION_SETUP, 1, 25, 24 + 34 + 40);
    int ntlm = 64 + 24 + 34;
    setup.put(ntlm, "NTLMSSP".getBytes(US_ASCII)).putInt(ntlm + 8, 1);
    setup.putInt(ntlm + 12, valid ? 0xE208_8235 : 0xE008_8235);
    translator.fromClient(setup.put(ntlm + 32, (byte) major).put(ntlm + 33, (byte) minor));
    assertThat(passes(OFFLOADED_READ)).isEqualTo(passes);
  }

  @Test
  void theUserCanVouchForAllClients() {
    translator = new Translator(TranslatorTest.client(16), true, _ -> {});
    assertThat(passes(OFFLOADED_READ)).isTrue();
  }

  private boolean passes(String script) {
    try {
      for (String step : script.split(" ", -1)) {
        ByteBuffer message = Smb2.encrypted(52 + Integer.parseInt(step.substring(1)));
        if (step.startsWith(">")) {
          translator.fromClient(message);
        } else {
          translator.fromServer(message);
        }
      }
      return true;
    } catch (CannotCarryException e) {
      assertThat(e).hasMessageContaining("encrypted READ");
      return false;
    }
  }
}
