// A translation unit, or several linked together: its types, variables and functions.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/function.h"
#include "ir/inline_asm.h"
#include "ir/intrinsic.h"
#include "ir/opt_level.h"
#include "ir/target_info.h"
#include "ir/types.h"

namespace dagcc::ir {

// How a narrow integer argument or result is extended to the width of its register.
enum class Extension : uint8_t { None, Sign, Zero };

struct Parameter {
  TypeId type = kVoid;
  Extension extension = Extension::None;
  TypeId byValue;           // `byval`: this pointer stands for a copy of what it points to.
  TypeId structReturn;      // `sret`: the callee writes its result here.
  uint32_t align = 0;       // Of the object behind either.
  bool isNoAlias = false;   // `restrict`.
  uint32_t stackAlign = 0;  // `alignstack`: if it goes on the stack, in place of its type's.

  bool operator==(const Parameter&) const = default;
};

// How a function is called. That of a call lists the arguments that match `...` as well.
struct Signature {
  Parameter result;
  std::vector<Parameter> parameters;
  bool isVariadic = false;
  uint32_t namedCount = 0;  // How many of the parameters come before `...`; all, without one.

  bool operator==(const Signature&) const = default;
};

// The initial value of a variable, or of a part of one. Its shape follows the variable's type.
struct Initializer {
  enum Kind : uint8_t { Zero, Scalar, Address, Bytes, Members };
  Kind kind = Zero;
  GlobalId base;                     // Address: in a pointer, or an integer as wide as one.
  uint64_t bits = 0;                 // Scalar: the value. Address: bytes past `base`.
  std::string bytes;                 // Bytes: for an array of i8. Those left out are zero.
  std::vector<Initializer> members;  // Members: of an aggregate or vector. Likewise.
  GlobalId minus;                    // Address: a label to subtract, which leaves any integer.
};

enum class Linkage : uint8_t {
  External,
  Internal,             // `static`.
  Private,              // Internal, and absent from the object's symbol table: literals.
  Weak,                 // Defined or declared; another definition wins, and none is no error.
  Common,               // A tentative definition under -fcommon.
  AvailableExternally,  // A C99 inline definition: may be inlined, and is never emitted.
};

// Whether other shared objects see a symbol (all but Hidden), and can replace it (only Default).
enum class Visibility : uint8_t { Default, Protected, Hidden };
// By GCC's name. Its `internal` only promises more than `hidden`.
std::optional<Visibility> visibilityNamed(std::string_view name);

enum Attribute : uint32_t {
  kNoInline = 1 << 0,
  kAlwaysInline = 1 << 1,
  kInlineHint = 1 << 2,
  kNoReturn = 1 << 3,
  kReturnsTwice = 1 << 4,  // Like setjmp.
  kCold = 1 << 5,
  kUsed = 1 << 6,  // Kept even if nothing refers to it.
  // Like GCC's `const` and `pure`, these two also promise that the function returns.
  kReadsNothing = 1 << 7,
  kOnlyReads = 1 << 8,
  kMayLoop = 1 << 9,     // With either of those: it may not return after all.
  kNoIpa = 1 << 10,      // Its callers are compiled as if its body were unknown.
  kNoBuiltin = 1 << 11,  // Not the C library's function, though it has that one's name.
  kOptNone = 1 << 12,    // Gets only the passes of -O0.
  kKeepsFramePointer = 1 << 13,
  kHasUnwindTable = 1 << 14,
  // Which frames get a stack protector: see opt/lower/stack_protector.cpp.
  kProtectsBuffers = 1 << 15,
  kProtectsAddressed = 1 << 16,
  kProtectsAlways = 1 << 17,
  kNeverProtects = 1 << 18,
  kProbesStack = 1 << 19,  // Touches each page of its frame, so as not to skip the guard page.
  kNoUnwind = 1 << 20,     // No exception passes through a call of it.
  kNullIsValid = 1 << 21,  // An object may be at address 0.
  kNoProfile = 1 << 22,    // It gets no counters.
  kOptSize = 1 << 23,      // -Os.
};
using AttributeSet = uint32_t;
constexpr AttributeSet kStackProtection = kProtectsBuffers | kProtectsAddressed | kProtectsAlways;

constexpr uint64_t kProbeInterval = 4096;  // No guard page is smaller.

// How code finds a thread-local variable (Drepper, "ELF Handling For Thread-Local Storage"). Each
// model is faster than the one before it, and assumes more.
enum class TlsModel : uint8_t { None, GeneralDynamic, LocalDynamic, InitialExec, LocalExec };
// By GCC's name, such as "initial-exec".
std::optional<TlsModel> tlsModelNamed(std::string_view name);

// The parameters whose product is the size of the object that a function returns. They count from
// 1, and 0 is none.
struct AllocationSize {
  uint8_t size = 0, count = 0;
};

// A variable or a function, defined or only declared.
struct Global {
  Name name;
  SourceLoc loc;
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  AttributeSet attributes = 0;
  uint64_t align = 1;
  bool isErased = false;
  std::string section;  // Empty for the usual one.
  GlobalId aliasee;     // If this is only another name for that global.
  GlobalId labelOf;     // If this is the address of a label in that function: see IndirectBranch.
  // For the linker: the tag of the struct that a variable is or leads to, or those of a function's
  // result and parameters. Empty where there is none, and those at the end are left out.
  std::vector<std::string> structTags;

  // Functions only.
  debug::ScopeId debugScope;
  SignatureId signature;
  std::unique_ptr<Function> body;
  std::vector<std::string> disabledPasses;
  // What to say of a call that optimization has not removed.
  std::optional<std::string> errorIfCalled, warningIfCalled;
  AllocationSize allocationSize;
  Intrinsic intrinsic = Intrinsic::None;
  OptLevel highestLevel = OptLevel::O3;  // Under link-time optimization, that of its own file.
  std::optional<uint64_t> entryCount;    // How often a profile saw it called.

  // Variables only.
  debug::VariableId debugVariable;
  TypeId type;
  bool isConstant = false;
  bool isTentative = false;            // Defined in C without an initializer.
  TlsModel tlsModel = TlsModel::None;  // The slowest that it may need, if it is thread-local.
  std::unique_ptr<Initializer> initializer;

  bool isFunction() const { return static_cast<bool>(signature); }
  bool isDefined() const { return body || initializer || aliasee || labelOf; }
  bool isThreadLocal() const { return tlsModel != TlsModel::None; }
  // Whether code may reach it without naming it, as through the bounds of its section.
  bool isReachedUnseen() const { return has(kUsed) || !section.empty(); }
  bool isLocal() const { return linkage == Linkage::Internal || linkage == Linkage::Private; }
  bool has(AttributeSet wanted) const { return (attributes & wanted) != 0; }
  // Whether smaller code is wanted even where it is slower.
  bool favorsSize() const { return has(kOptSize | kCold); }
};

// A node of the tree for type-based alias analysis (TBAA), such as `int` above `struct point.x`.
// Two accesses can touch the same bytes only if one's class is the other's or an ancestor of it.
struct AliasClass {
  Name name;
  AliasTag parent;
};

class Module : public Freezable {
 public:
  Module(const TargetInfo& target, Names& names) : target(target), names(names), types(target) {}
  Module(const Module&) = delete;  // Functions point at `types`.

  // References to globals and signatures stay valid while more are added.
  Global& operator[](GlobalId id) { return *globalsById_[id]; }
  const Global& operator[](GlobalId id) const { return *globalsById_[id]; }
  const Signature& operator[](SignatureId id) const { return signatures_[id.index]; }
  const InlineAsm& operator[](AsmId id) const { return *asmsById_[id]; }
  const AliasClass& operator[](AliasTag tag) const { return aliasClasses_[tag]; }

  // The globals that are not erased, in the order in which they were added.
  std::vector<GlobalId> globals() const;
  size_t globalCount() const { return globalsById_.size(); }
  GlobalId add(Global global);  // Its name must be free.
  GlobalId find(Name name) const;
  void rename(GlobalId id, Name name);
  void erase(GlobalId id);
  std::string_view nameOf(GlobalId id) const { return names[(*this)[id].name]; }
  // Whether the program may come to use another definition than the one in this module.
  bool isInterposable(GlobalId id) const;
  // Whether callers may rely on what the function's body does.
  bool hasExactDefinition(GlobalId id) const;

  SignatureId signature(const Signature& wanted);
  AsmId inlineAsm(const InlineAsm& wanted);
  AliasTag aliasTag(Name name, AliasTag parent = {});

  const TargetInfo& target;
  Names& names;
  Types types;
  std::string sourceName;
  debug::Info* debug = nullptr;  // Under -g. Modules that are linked share it.
  std::string assembly;          // From `asm` at file scope.
  uint64_t hotCount = 0;         // With a profile: code that ran this often is hot.

 private:
  std::deque<Global> globals_;
  IdVector<GlobalId, Global*> globalsById_;
  std::unordered_map<Name, GlobalId> globalsByName_;
  std::deque<Signature> signatures_;
  HashIndex<SignatureId> signatureIndex_;
  std::map<InlineAsm, AsmId> asms_;
  IdVector<AsmId, const InlineAsm*> asmsById_;
  IdVector<AliasTag, AliasClass> aliasClasses_;
  HashIndex<AliasTag> aliasIndex_;
};

}  // namespace dagcc::ir
