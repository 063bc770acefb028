/** What the library, its fabrics and the commands share. It knows nothing of the protocol. */
@NullMarked
package io.github.smbdirect.internal.support;

import org.jspecify.annotations.NullMarked;
