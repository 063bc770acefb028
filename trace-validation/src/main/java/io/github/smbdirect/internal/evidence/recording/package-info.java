/**
 * Reads what {@code recorder/record} saw inside a kernel: posts, completions and grants.
 *
 * <p>One counter numbers the events of all CPUs, so no clock matters. A receive that is being
 * posted while a Send grants it is judged both ways, and is only suspect if one way is lawful. If
 * work completes whose post is missing and no loss explains that, the end's findings are withdrawn.
 */
@NullMarked
package io.github.smbdirect.internal.evidence.recording;

import org.jspecify.annotations.NullMarked;
