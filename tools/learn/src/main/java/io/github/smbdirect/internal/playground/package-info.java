/**
 * A page on which a student plays both ends. {@code spec/Playground.tla} defines the games on top
 * of the System. TLC explores them while the page is written, and the page holds the graph. Its
 * script looks up each move, refusal and hint, and knows no rule.
 *
 * <p>To add a game:
 *
 * <ol>
 *   <li>Give it a line in {@code Games} in that module, and perhaps a goal in {@code Meets}.
 *   <li>Give {@code Challenge} its story, its rounds, and the model that each must agree with. The
 *       ids of rounds are in links, and must stay.
 *   <li>List each round as winnable or fixed in {@code ChallengeTest}.
 *   <li>Give {@code MoveText} words for any step that no game had before.
 * </ol>
 */
@NullMarked
package io.github.smbdirect.internal.playground;

import org.jspecify.annotations.NullMarked;
