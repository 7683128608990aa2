#include "tools/diff/listing.h"

#include <string>

namespace dagcc::diff {

Name keyOf(Tokens tokens, Role role, Names& keys) {
  std::string key;
  for (const Token& token : tokens) {
    key += token.label ? "\1" : token.text;
    key += role == Role::Label ? ':' : ' ';
  }
  return keys.intern(key);
}

Line synthesizeLine(std::string_view text, uint32_t number, Role role, Names& keys) {
  const Name key = keys.intern(text);
  return {.text = keys[key], .key = key, .number = number, .role = role};
}

}  // namespace dagcc::diff
