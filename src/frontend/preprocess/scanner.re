// The preprocessing tokens of C23 6.4, as regular expressions. They match bytes, since strings may
// be in any encoding; an identifier or a number that is not all ASCII is scanned again as UTF-8.
#include "frontend/preprocess/scanner.h"

namespace dagcc::frontend {
namespace {

using enum TokenKind;

TokenKind scanBytes(const char*& cursor) {
  const char* marker = cursor;
  /*!re2c
    re2c:yyfill:enable = 0;
    re2c:flags:bit-vectors = 1;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;

    tail = [\x80-\xbf];
    hex = [0-9a-fA-F];
    letter = [a-zA-Z_$] | "\\u" hex{4} | "\\U" hex{8};
    separator = "'" [0-9a-zA-Z_];
    inLine = [^\x00\r\n];
    escape = "\\" inLine;

    letter (letter | [0-9])*                              { return Identifier; }
    "."? [0-9] (letter | [0-9.] | [eEpP] [+-] | separator)* { return Number; }
    ([LuU] | "u8")? "'" ((inLine \ ['\\]) | escape)* "'"  { return Character; }
    ([LuU] | "u8")? ["] ((inLine \ ["\\]) | escape)* ["]  { return String; }

    // An unterminated literal extends to the end of its line.
    "'" ((inLine \ ['\\]) | escape)*                      { return Stray; }
    ["] ((inLine \ ["\\]) | escape)*                      { return Stray; }
    [\xc2-\xf4] tail{1,3}                                 { return Stray; }
    *                                                     { return Stray; }

    "("            { return LeftParen; }
    ")"            { return RightParen; }
    "[" | "<:"     { return LeftBracket; }
    "]" | ":>"     { return RightBracket; }
    "{" | "<%"     { return LeftBrace; }
    "}" | "%>"     { return RightBrace; }
    "#" | "%:"     { return Hash; }
    "##" | "%:%:"  { return HashHash; }
    "."            { return Dot; }
    "->"           { return Arrow; }
    "..."          { return Ellipsis; }
    ","            { return Comma; }
    ";"            { return Semicolon; }
    ":"            { return Colon; }
    "?"            { return Question; }
    "+"            { return Plus; }
    "-"            { return Minus; }
    "*"            { return Star; }
    "/"            { return Slash; }
    "%"            { return Percent; }
    "&"            { return Amp; }
    "|"            { return Pipe; }
    "^"            { return Caret; }
    "~"            { return Tilde; }
    "!"            { return Bang; }
    "<<"           { return LessLess; }
    ">>"           { return GreaterGreater; }
    "++"           { return PlusPlus; }
    "--"           { return MinusMinus; }
    "&&"           { return AmpAmp; }
    "||"           { return PipePipe; }
    "<"            { return Less; }
    ">"            { return Greater; }
    "<="           { return LessEqual; }
    ">="           { return GreaterEqual; }
    "=="           { return EqualEqual; }
    "!="           { return BangEqual; }
    "="            { return Equal; }
    "+="           { return PlusEqual; }
    "-="           { return MinusEqual; }
    "*="           { return StarEqual; }
    "/="           { return SlashEqual; }
    "%="           { return PercentEqual; }
    "&="           { return AmpEqual; }
    "|="           { return PipeEqual; }
    "^="           { return CaretEqual; }
    "<<="          { return LessLessEqual; }
    ">>="          { return GreaterGreaterEqual; }
  */
}

TokenKind scanUtf8(const char*& cursor) {
  const char* marker = cursor;
  /*!re2c
    re2c:encoding:utf8 = 1;

    // C17 Annex D.
    allowed = [\u00a8\u00aa\u00ad\u00af\u00b2-\u00b5\u00b7-\u00ba\u00bc-\u00be\u00c0-\u00d6]
            | [\u00d8-\u00f6\u00f8-\u167f\u1681-\u180d\u180f-\u1fff\u200b-\u200d\u202a-\u202e]
            | [\u203f\u2040\u2054\u2060-\u218f\u2460-\u24ff\u2776-\u2793\u2c00-\u2dff]
            | [\u2e80-\u2fff\u3004-\u3007\u3021-\u302f\u3031-\ud7ff\uf900-\ufd3d\ufd40-\ufdcf]
            | [\ufdf0-\ufe44\ufe47-\ufffd\U00010000-\U000efffd];
    combining = [\u0300-\u036f\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f];
    // These are invisible or look like ASCII. They come from word processors and input methods, and
    // are reported as the mistakes that they are.
    mistaken = [\u00ad\u00b4\u037e\u200b-\u200d\u202a-\u202e\u2060-\u206f\ufeff\uff01-\uff5e];
    anyLetter = letter | (allowed \ mistaken);

    (letter | (allowed \ mistaken \ combining)) (anyLetter | [0-9])*  { return Identifier; }
    "."? [0-9] (anyLetter | [0-9.] | [eEpP] [+-])*                    { return Number; }
    *                                                                 { return Stray; }
  */
}

bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace

TokenKind scanToken(const char*& cursor) {
  const char* start = cursor;
  const TokenKind kind = scanBytes(cursor);
  if (isAscii(kind == Identifier || kind == Number ? *cursor : *start)) return kind;
  const TokenKind inUtf8 = scanUtf8(start);
  if (inUtf8 != Stray) cursor = start;
  return inUtf8;
}

}  // namespace dagcc::frontend
