package io.github.smbdirect.internal.tla.typed;

import io.github.smbdirect.internal.tla.data.Shape;
import io.github.smbdirect.internal.tla.source.Rule;
import java.util.List;
import java.util.Map;

/** What a TLA+ module defines, in the typed form. */
public interface Definitions {
  /** The module that evidence is judged by. */
  String ROOT_MODULE = "Trace";

  /** An operator. */
  record Definition(List<String> parameters, Expr body) {}

  List<Rule> rules();

  /** Returns the fields of each step, by its name. */
  Map<String, Shape> steps();

  /** Returns the fields of the named set of records. */
  Shape shape(String name);

  Definition definition(String name);
}
