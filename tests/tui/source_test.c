/* Source on the screen, in the real program. */
#include "support/terminal.h"

TEST(the_bytecode_pane_shows_source_as_written_until_it_is_edited)
{
    write_text("mine.s",
               ".const SECOND 60\n.name item 0x90 ore\n.record P1\ntop:\twait\t2 * SECOND ; a pause\n"
               "text \"Some {item ore}\"\n4a 07 00\njump top\n");
    Terminal terminal = terminal_start(200, 50, "mine.s");
    terminal_expect(&terminal, "top: wait 2 * SECOND  ; will wait  ; a pause");
    terminal_expect(&terminal, "text \"Some {item ore}\"");
    terminal_expect(&terminal, "wait 7");
    terminal_expect(&terminal, "mine.s:4");
    terminal_type(&terminal, "\003pane prompt\redit mine.s:4 wait 5\r");
    terminal_expect(&terminal, "top: wait 5  ; will wait  ; a pause");
    terminal_type(&terminal, "quit --force\r");
    ck_assert_int_eq(terminal_finish(&terminal), 0);
}
