"""Controls that work by mouse and by keyboard. Each is a function that draws it and says what it does."""
