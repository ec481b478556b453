//! As `checkers`, on larger boards and with any number of ways to win.
