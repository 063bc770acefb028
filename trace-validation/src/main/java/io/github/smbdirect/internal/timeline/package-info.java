/** What happened on a connection, step by step, kept for drawing. It takes no part in judging. */
@NullMarked
package io.github.smbdirect.internal.timeline;

import org.jspecify.annotations.NullMarked;
