/**
 * Benchmarks, each beside its peer. Not part of the public API.
 *
 * <p>Stock TLC cannot follow a long trace, so one process checks a shorter one over and over, and
 * parses it once. smbj over TCP gets TCP_NODELAY, without which its large writes stall. Our two
 * ends on verbs share a process, and perftest's do not. The RoCE capture is also one of the samples
 * from which the start-up cache is made.
 *
 * <p>These were tried without gain: profiles trained on the very input, the parallel collector, a
 * larger young generation, loading the rules on a second thread, socket buffers of up to 1 MiB, and
 * passing a READ's data through the gateway in steps.
 */
@NullMarked
package io.github.smbdirect.internal.bench;

import org.jspecify.annotations.NullMarked;
