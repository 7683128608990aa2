// What is known of an object's bytes before they are printed. Each function here replaces one kind
// of address by a name, so that what has only moved reads the same.
#pragma once

#include "tools/diff/object/address_map.h"
#include "tools/diff/object/objdump.h"

namespace dagcc::diff {

// A relocation, or a word that holds an address.
struct Reference {
  std::string directive;  // With all operands but the last.
  std::string target;
  unsigned size = 0;  // The bytes that it stands for, which are then not printed.
};

struct Contents {
  AddressMap map;
  std::vector<std::vector<Instruction>> instructions;  // For each section.
  std::multimap<Place, Reference> references;
  std::map<Place, std::string> unwindEntries;  // By the start of their functions.
};

// Whether a section's bytes are listed. Of the others, some are for debuggers, some are shown with
// what they describe, and some are tables that follow from the rest.
bool isListed(const ElfSection& section, const ElfFile& file);

void nameRelocations(Contents& contents, const std::map<uint32_t, std::string_view>& typeNames);
// For the addresses that have no relocation.
void nameAddresses(Contents& contents);
// Reads `.eh_frame` and `.ARM.exidx`.
void findUnwindEntries(Contents& contents);

}  // namespace dagcc::diff
