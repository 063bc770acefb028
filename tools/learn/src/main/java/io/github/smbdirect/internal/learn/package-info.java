/**
 * The lessons, for the terminal and as a static site. No output is pasted: a lesson runs the engine
 * on the simulated fabric, TLC, Z3 or the validator, and so does the answer to its question.
 *
 * <p>To add a lesson, write a Markdown file and an {@code Experiments} class, and append a line to
 * {@link io.github.smbdirect.internal.learn.Lesson}, whose numbers and names must stay. In the
 * Markdown, a picture that stands alone is the place of an exhibit, and its address says which:
 *
 * <ul>
 *   <li>{@code rule:NAME} is a rule's sentence, and {@code definition:MODULE.NAME} a text of TLA+;
 *   <li>{@code model:NAME} is what TLC finds in that model;
 *   <li>{@code run:NAME} is what the class shows under that name.
 * </ul>
 *
 * <p>A name in braces stands for a number that the class quotes, or for a known bug with its name.
 * A term is set in emphasis where it is explained. {@code TermsTest} fails if it is used earlier,
 * and {@code LessonsTest} checks that the exhibits show what the prose says of them.
 */
@NullMarked
package io.github.smbdirect.internal.learn;

import org.jspecify.annotations.NullMarked;
