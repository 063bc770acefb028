package io.github.smbdirect.internal.check;

/**
 * What a model of the catalogue of bugs says about its entry. Texts that it lacks are empty.
 *
 * @param id the entry, such as "B3"
 * @param name what the bug is, in a phrase
 * @param story what happens in the counterexample
 * @param affects the kernels or the text that have the bug
 * @param fix the cure, and whose it is
 */
public record Bug(String id, String name, String story, String affects, String fix) {}
