#include "run/interpreter/errors.h"

#include <algorithm>

namespace dagcc::interpreter {
namespace {

void addTrace(std::vector<Note>& notes, const Trace* trace, std::string_view first) {
  for (size_t i = 0; trace && i < trace->size() && (*trace)[i]; ++i) {
    if (i == 0 || (*trace)[i] != (*trace)[i - 1])
      notes.push_back({(*trace)[i], std::string(i == 0 ? first : "during this call")});
  }
}

[[noreturn]] void failWild(Address address, std::string_view doing, uint64_t size) {
  constexpr Address kNullRegion = 1 << 20;  // A member or an element may be this far from null.
  if (address < kNullRegion)
    fail({}, "null pointer: {} {} through a null pointer", doing, counted(size, "byte"));
  fail({}, "invalid pointer: {} {} at address {:#x}, where there is no object", doing,
       counted(size, "byte"), address);
}

[[noreturn]] void failEnded(const Objects& objects, ObjectId id, std::string_view doing) {
  struct Wording {
    std::string_view mistake, event;
  };
  constexpr Wording kByEnding[] = {
      {},
      {"use after return", "its function returned"},
      {"use after scope", "its block ended"},
      {"use after free", "it was freed"},
      {"use after realloc", "realloc replaced it; use the pointer that realloc returned"}};
  const auto [mistake, event] = kByEnding[objects[id].ending];
  fail(historyOf(objects, id), "{}: {} {} after {}", mistake, doing, describe(objects, id), event);
}

[[noreturn]] void failBounds(const Objects& objects, ObjectId id, Address address, uint64_t size,
                             std::string_view doing) {
  const Object& object = objects[id];
  const std::string what = describe(objects, id);
  std::vector<Note> notes = historyOf(objects, id);
  // Offsets wrap at the size of the address space.
  const int64_t offset = address >> 32 == object.start >> 32
                             ? static_cast<int32_t>(address - object.start)
                             : static_cast<int64_t>(address - object.start);
  const auto isOneElement = [&](int64_t bytes) {
    return bytes != 0 && object.size >= bytes && !object.holds(address, 1) &&
           (offset % bytes + bytes) % bytes + size <= static_cast<uint64_t>(bytes);
  };
  const auto index = [&](int64_t bytes) { return (offset - (offset < 0 ? bytes - 1 : 0)) / bytes; };
  if (const auto bytes = static_cast<int64_t>(object.declaration->elementBytes);
      isOneElement(bytes))
    fail(notes, "out of bounds: {} index {} of {}, whose indices go from 0 to {}", doing,
         index(bytes), what, object.size / bytes - 1);
  if (const auto bytes = static_cast<int64_t>(size);
      object.kind == Object::Allocated && bytes <= 8 && isOneElement(bytes))
    notes.insert(
        notes.begin(),
        {{},
         fmt::format("with elements of {}, that is index {}, and the indices go from 0 to {}",
                     counted(size, "byte"), index(bytes), object.size / bytes - 1)});
  fail(notes, "out of bounds: {} {} at offset {} of {}, which has {}", doing, counted(size, "byte"),
       offset, what, counted(object.size, "byte"));
}

}  // namespace

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view typeName(ScalarType type, unsigned wordBytes) {
  if (type.kind == ScalarType::None) return "a struct";
  if (type.kind == ScalarType::Pointer) return "a pointer";
  if (type.kind == ScalarType::Real) return type.bytes == 4 ? "a float" : "a double";
  if (type.bytes > 4) return wordBytes == 8 ? "a long" : "a long long";
  return type.bytes == 1 ? "a char" : type.bytes == 2 ? "a short" : "an int";
}

std::string describe(const Objects& objects, ObjectId id) {
  const Object& object = objects[id];
  return (object.kind == Object::Member ? "the member " : "") + object.declaration->what;
}

std::vector<Note> historyOf(const Objects& objects, ObjectId id) {
  const Object& object = objects[objects[id].whole];
  const Declaration& declared = *object.declaration;
  std::vector<Note> notes;
  if (declared.loc)
    notes.push_back(
        {declared.loc,
         declared.what + (declared.what.starts_with('\'') ? " is declared here" : " is here")});
  addTrace(notes, object.allocation, "the block was allocated here");
  addTrace(notes, object.release,
           object.ending == Object::Freed ? "it was freed here" : "it was reallocated here");
  const std::string_view event =
      object.ending == Object::Returned ? "function returned" : "block ended";
  if (object.endedAt) notes.push_back({object.endedAt, fmt::format("its {} here", event)});
  return notes;
}

void failAccess(const Objects& objects, ObjectId id, Address address, uint64_t size,
                Access access) {
  const std::string_view doing = access == Access::Read ? "reading" : "writing";
  const Object& whole = objects[objects[id].whole];
  if (whole.kind == Object::Unused) failWild(address, doing, size);
  if (whole.kind == Object::Function)
    fail({}, "invalid pointer: {} the function {} as if it were data", doing,
         describe(objects, id));
  if (whole.ending != Object::Alive) failEnded(objects, objects[id].whole, doing);
  if (!objects[id].holds(address, size)) failBounds(objects, id, address, size, doing);
  fail(historyOf(objects, id), "write to a constant: {} cannot be changed", describe(objects, id));
}

void failUndefined(const Objects& objects, ObjectId origin, std::string_view user) {
  const Object& object = objects[origin];
  if (object.kind == Object::Unused)
    fail({}, "uninitialized value: {} depends on an undefined value", user);
  const auto& [what, loc, elementBytes, scalar, arguments] = *object.declaration;
  if (object.kind == Object::Poison)
    fail({Note{loc, what}}, "poison: {} depends on a poison value", user);
  if (object.kind == Object::NoResult)
    fail({Note{loc, "it ended here"}},
         "missing return value: {} depends on the result of {}, which ended without returning one",
         user, what);
  const bool isScalar = scalar.kind != ScalarType::None && elementBytes == 0;
  fail(historyOf(objects, origin),
       "uninitialized value: {} depends on {}{}{} has not been given a value", user,
       isScalar ? "" : "a part of ", describe(objects, origin), isScalar ? ", which" : " that");
}

}  // namespace dagcc::interpreter
