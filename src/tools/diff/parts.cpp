#include "tools/diff/parts.h"

#include <map>

namespace dagcc::diff {
namespace {

// A constant is copied into each part that uses it only while the total work stays linear. After
// that, a part has only the constant's label.
constexpr size_t kSpareCopies = 10'000, kCopiesPerLine = 4;

void appendPart(Part& to, const Part& more) {
  to.lines.insert(to.lines.end(), more.lines.begin(), more.lines.end());
  to.instructions += more.instructions;
  if (more.kind == PartKind::Function) to.kind = more.kind;
  to.fallsThrough |= more.fallsThrough;
}

class Gatherer {
 public:
  Gatherer(const Listing& listing, const std::vector<Fragment>& fragments)
      : fragments_(fragments),
        fragmentOf_(listing.isMergeable.size()),
        lastUser_(fragments.size()) {
    for (size_t i = 0; i < fragments.size(); ++i) {
      copiesLeft_ += kCopiesPerLine * fragments[i].part.lines.size();
      for (const Line& line : fragments[i].part.lines) {
        if (line.defines && fragments[i].owner == Fragment::Users) fragmentOf_[line.defines] = i;
      }
    }
  }

  bool isTaken(size_t fragment) const { return lastUser_[fragment] != nullptr; }
  void take(size_t fragment, Part& user) {
    lastUser_[fragment] = &user;
    appendPart(user, fragments_[fragment].part);
  }

  // Appends the fragments that the part refers to, transitively, in order of first reference.
  void gather(Part& part) {
    for (size_t i = 0; i < part.lines.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      for (const Token& token : std::span(part.lines[i].tokens)) {
        const size_t fragment = token.label ? fragmentOf_[token.label] : 0;
        if (fragment == 0 || lastUser_[fragment] == &part) continue;
        const size_t cost = isTaken(fragment) ? fragments_[fragment].part.lines.size() : 0;
        if (cost > copiesLeft_) continue;
        copiesLeft_ -= cost;
        take(fragment, part);
      }
    }
  }

 private:
  const std::vector<Fragment>& fragments_;
  IdVector<LabelId, size_t> fragmentOf_;  // 0 if the label's fragment is not owned by its users.
  std::vector<const Part*> lastUser_;
  size_t copiesLeft_ = kSpareCopies;
};

}  // namespace

void gatherParts(std::vector<Fragment> fragments, Listing& listing) {
  Gatherer gatherer(listing, fragments);
  std::vector<Part>& parts = listing.parts;
  parts.reserve(fragments.size());  // The gatherer keeps pointers.
  for (Fragment& fragment : fragments) {
    if (fragment.owner == Fragment::Itself)
      gatherer.gather(parts.emplace_back(std::move(fragment.part)));
  }

  // The remaining fragments form one part for each section.
  std::map<std::string_view, Part*> rests;
  for (size_t i = 0; i < fragments.size(); ++i) {
    const std::string_view name = fragments[i].section;
    if (fragments[i].owner == Fragment::Itself || gatherer.isTaken(i) || name.empty()) continue;
    Part*& rest = rests[name];
    if (rest == nullptr) rest = &parts.emplace_back(Part{name});
    gatherer.take(i, *rest);
  }
  for (const auto& [name, rest] : rests) gatherer.gather(*rest);
}

}  // namespace dagcc::diff
