package io.github.smbdirect;

import static io.github.smbdirect.fabric.Access.REMOTE_READ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.fabric.Fabric;
import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.fabric.Region;
import io.github.smbdirect.internal.support.NativeMemory;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures of a provider that the simulator has no fault for. The link must still be freed. */
class BrokenFabricTest extends SimFixture {
  private final Map<String, Exception> failing = new ConcurrentHashMap<>();
  private final ByteArrayOutputStream trace = new ByteArrayOutputStream();
  private final List<MemorySegment> registered = new CopyOnWriteArrayList<>();
  private Link simLink;

  @BeforeEach
  void connectThroughABreakableFabric() throws Exception {
    connect(SmbDirect.on(breakable(Fabric.class, sim)).tracing(_ -> trace), smb(settings()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Link.poll", "Link.await"})
  void aLinkThatCannotReportEventsIsDestroyedWithoutThem(String call) throws Exception {
    failing.put(call, new IOException("device removed"));
    simLink.wake();

    assertThatIOException()
        .isThrownBy(() -> next(initiator))
        .withMessageContaining("device removed");
    assertThat(trace.toString(UTF_8)).containsSubsequence("DrainFailed", "Destroy", "\"end\"");
    assertPeerWasTold();
  }

  @Test
  void anUnexpectedExceptionEndsTheConnectionAndLeavesTheTraceCut() throws Exception {
    var bug = new IllegalStateException("bug");
    failing.put("Link.poll", bug);
    simLink.wake();

    assertThatIOException().isThrownBy(() -> next(initiator)).withCause(bug);
    assertThat(trace.toString(UTF_8)).doesNotContain("Destroy", "\"end\"");
    assertPeerWasTold();
  }

  @Test
  void memoryThatCannotBeDeregisteredGoesWithTheLink() throws Exception {
    Registration registration = initiator.register(nativeNoise(1, 10), REMOTE_READ);
    failing.put("Region.close", new IOException("busy"));

    assertThatIOException().isThrownBy(registration::close).withMessage("busy");
    assertThat(trace.toString(UTF_8)).contains("Destroy");
    assertPeerWasTold();
  }

  @Test
  void closesEvenIfDisconnectingFails() throws Exception {
    failing.put("Link.disconnect", new IOException("no"));
    initiator.close();

    assertPeerWasTold();
  }

  @Test
  void memoryOfALinkThatWouldNotCloseIsNeverLentAgain() throws Exception {
    try (var own = new NativeMemory()) {
      var _ = initiator.register(own.allocate(70_000), REMOTE_READ);
      failing.put("Link.close", new IllegalStateException("the device may still use the memory"));
      initiator.close();
    }
    simLink.close();

    assertThat(registered).hasSizeGreaterThan(1);
    try (var next = new NativeMemory()) {
      // The pool lends the newest first, and the peer's end may have returned the same sizes.
      for (MemorySegment held : registered) {
        for (int i = 0; i < 4; i++) {
          assertThat(next.allocate(held.byteSize()).address()).isNotEqualTo(held.address());
        }
      }
    }
  }

  private void assertPeerWasTold() {
    assertThatThrownBy(() -> next(listener)).isInstanceOf(EOFException.class);
  }

  private <T> T breakable(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              String call = type.getSimpleName() + "." + method.getName();
              if (call.equals("Link.whenReady")) {
                // Like a fabric from outside the project, which has only await.
                return false;
              }
              // A link's second close does nothing, and so does not fail.
              Exception failure =
                  call.equals("Link.close") ? failing.remove(call) : failing.get(call);
              if (failure != null) {
                throw failure;
              }
              try {
                return wrap(method.invoke(target, arguments), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  /** The simulator must get its own regions back in posts, so only remote ones are wrapped. */
  private Object wrap(Object result, Object[] arguments) {
    if (result instanceof Link link) {
      simLink = link;
      return breakable(Link.class, link);
    }
    if (result instanceof Region) {
      registered.add((MemorySegment) arguments[0]);
    }
    return result instanceof Region region && Set.of(REMOTE_READ).equals(arguments[1])
        ? breakable(Region.class, region)
        : result;
  }
}
