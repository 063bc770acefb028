package io.github.smbdirect.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacesTest {
  private static final InetAddress A = InetAddress.ofLiteral("192.0.2.1");
  private static final InetAddress B = InetAddress.ofLiteral("192.0.2.2");

  private final List<String> ended = new ArrayList<>();
  private long now;
  private final Places places = new Places(new Gateway.Options(3, 2), () -> now);

  private record Client(boolean loggedOn, Runnable ending) implements Places.Client {
    @Override
    public void end(String why) {
      ending.run();
    }
  }

  private boolean comes(String name, InetAddress host, boolean loggedOn) {
    return places.take(new Client(loggedOn, () -> ended.add(name)), host).isEmpty();
  }

  @Test
  void onlyAClientThatIsLateWithItsLogOnLosesItsPlace() {
    assertThat(comes("user", A, true) && comes("other host", B, false) && comes("silent", A, false))
        .isTrue();
    assertThat(comes("early", A, true)).isFalse();
    now += Places.LOG_ON_GRACE.toNanos();
    assertThat(ended).isEmpty();

    assertThat(comes("second user", A, true)).isTrue();
    assertThat(ended).containsExactly("silent");
    assertThat(comes("third user", A, true)).isFalse();
    assertThat(comes("user of the other host", B, true)).isTrue();
    assertThat(ended).containsExactly("silent", "other host");
    assertThat(places.refusal(B, 0)).contains("the limit of 3 clients is reached");
  }

  @Test
  void clientsThatAreStillNegotiatingCountForTheirHost() {
    assertThat(places.refusal(A, 1)).isEmpty();
    assertThat(places.refusal(A, 2)).contains("the limit of 2 clients on one host is reached");
  }

  @Test
  void aHostThatRepeatsAnEncryptedReadIsKeptOutUntilItGivesUp() {
    places.strike(A);
    places.strike(A);
    assertThat(places.refusal(A, 0)).isEmpty();
    places.strike(A);
    now += Places.BAN.toNanos() - 1;
    assertThat(places.refusal(A, 0)).isPresent();
    assertThat(places.refusal(B, 0)).isEmpty();
    now++;
    assertThat(places.refusal(A, 0)).isEmpty();
  }
}
