/** SMB Direct (MS-SMBD) in both roles. Start at {@link io.github.smbdirect.SmbDirect}. */
@SuppressWarnings("module") // The fabrics' modules are built after this one.
module io.github.smbdirect {
  requires org.slf4j;
  requires static transitive org.jspecify;

  exports io.github.smbdirect;
  exports io.github.smbdirect.fabric;
  exports io.github.smbdirect.sim;
  exports io.github.smbdirect.internal.support to
      io.github.smbdirect.iwarp,
      io.github.smbdirect.verbs;
}
