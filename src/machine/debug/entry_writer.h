// Writes debugging information entries (DIEs) as assembly text. An entry is the number of an
// abbreviation, which lists its tag and its attributes' forms, and then those attributes' values.
#pragma once

#include <map>
#include <string>

#include "machine/debug/expression.h"

namespace dagcc::machine::dwarf {

class EntryWriter {
 public:
  // `label` is defined at the entry, unless it is empty.
  void begin(Tag tag, std::string_view label = {});
  // One with children is followed by them, and then by a call of `endChildren`.
  void end(bool hasChildren = false);
  void endChildren() { text += "\t.byte 0\n"; }

  // `value` is the directives that give it.
  void add(Attribute attribute, Form form, std::string_view value);
  void addNumber(Attribute attribute, uint64_t number);
  void addFlag(Attribute attribute, bool isSet = true);
  void addString(Attribute attribute, std::string_view string);

  // The contents of .debug_abbrev.
  std::string abbreviations() const;

  std::string text;

 private:
  std::map<std::string, size_t> numbers_;  // By the bytes of the abbreviation.
  Expression abbreviation_;
  std::string values_;
};

// A `.byte` directive, or nothing for no bytes.
std::string bytesDirective(std::string_view bytes);

}  // namespace dagcc::machine::dwarf
