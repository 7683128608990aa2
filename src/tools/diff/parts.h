// Fragments, the step between a file's lines and its parts. A fragment is a run of lines that
// nothing is expected to fall through into or out of.
#pragma once

#include "tools/diff/listing.h"

namespace dagcc::diff {

struct Fragment {
  enum Owner : uint8_t {
    Itself,   // It is named by a symbol.
    Users,    // It has only local labels, and belongs to each part that refers to one.
    Section,  // It has no label, or its position in the section matters.
  };
  Owner owner = Itself;
  // The part that gets it if no other does. Without one it is dropped then.
  std::string_view section;
  Part part;
};

// Fills the listing's parts. The first fragment holds the file's settings.
void gatherParts(std::vector<Fragment> fragments, Listing& listing);

}  // namespace dagcc::diff
