// Each state jumps straight to the next, so the switch goes.
// RUN: %dagcc -O2 --verify -emit-ir %s -o - | not grep switch
// RUN: %dagcc -O2 -fno-thread-states -emit-ir %s -o - | grep 'switch i32'
int count_words(const char *p) {
  enum { BLANK, WORD, STRING, ESCAPE } state = BLANK;
  int words = 0;
  for (; *p; p++) {
    switch (state) {
      case BLANK:
        if (*p == '"') state = STRING;
        else if (*p != ' ') state = WORD;
        break;
      case WORD:
        if (*p == ' ') state = BLANK, words++;
        break;
      case STRING:
        if (*p == '"') state = BLANK, words++;
        else if (*p == '\\') state = ESCAPE;
        break;
      case ESCAPE: state = STRING;
    }
  }
  return words;
}
