"""The real program in a real pseudo-terminal."""


def test_ctrl_c_gives_the_terminal_back_in_the_middle_of_a_long_run(terminal):
    app = terminal("lab", "ucb1", "--set", "pulls=100000", "--set", "runs=2000")
    app.expect("help")
    app.send("\x1b[F")
    app.expect("working")
    app.send("\x03")
    assert app.wait() == 0 and b"\x1b[?1049l" in app.output


def test_keys_typed_ahead_arrive_in_order(terminal):
    app = terminal("lab", "gradient-descent")
    app.expect("help")
    app.send("e\r0.9\x7f25\r")
    app.expect("alpha=0.25")


def test_a_256_colour_terminal_gets_no_true_colour(terminal):
    app = terminal("lab", "gradient-descent", COLORTERM="")
    app.expect("help")
    assert b"38;5;" in app.output and b"38;2;" not in app.output
