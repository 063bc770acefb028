/**
 * A provider for DiSNI's verbs API that calls libibverbs and librdmacm through {@code
 * java.lang.foreign}. Not API.
 *
 * <p>DiSNI's own provider needs libdisni.so, which no package ships, and it drops private data and
 * Read depths.
 */
@NullMarked
package io.github.smbdirect.verbs.internal;

import org.jspecify.annotations.NullMarked;
