#include "ir/module.h"

#include "support/fault.h"

namespace dagcc::ir {

std::optional<Visibility> visibilityNamed(std::string_view name) {
  if (name == "default") return Visibility::Default;
  if (name == "protected") return Visibility::Protected;
  if (name == "hidden" || name == "internal") return Visibility::Hidden;
  return std::nullopt;
}

std::optional<TlsModel> tlsModelNamed(std::string_view name) {
  if (name == "global-dynamic") return TlsModel::GeneralDynamic;
  if (name == "local-dynamic") return TlsModel::LocalDynamic;
  if (name == "initial-exec") return TlsModel::InitialExec;
  if (name == "local-exec") return TlsModel::LocalExec;
  return std::nullopt;
}

std::vector<GlobalId> Module::globals() const {
  std::vector<GlobalId> live;
  for (const GlobalId id : globalsById_.ids()) {
    if (!(*this)[id].isErased) live.push_back(id);
  }
  return live;
}

GlobalId Module::add(Global global) {
  willChange();
  const Name name = std::exchange(global.name, {});
  const GlobalId id = globalsById_.add(&globals_.emplace_back(std::move(global)));
  rename(id, name);
  return id;
}

GlobalId Module::find(Name name) const {
  const auto found = globalsByName_.find(name);
  return found == globalsByName_.end() ? GlobalId() : found->second;
}

void Module::rename(GlobalId id, Name name) {
  globalsByName_.erase(std::exchange((*this)[id].name, name));
  if (!globalsByName_.emplace(name, id).second) fault("two globals are named '{}'", names[name]);
}

void Module::erase(GlobalId id) {
  Global& global = (*this)[id];
  globalsByName_.erase(global.name);
  global.isErased = true;
  global.body.reset();
  global.initializer.reset();
}

bool Module::isInterposable(GlobalId id) const {
  const Global& global = (*this)[id];
  return global.linkage == Linkage::Weak ||
         (target.options.semanticInterposition && !global.isLocal() &&
          global.visibility == Visibility::Default);
}

// As in GCC, `inline` promises that every definition of a function does the same.
bool Module::hasExactDefinition(GlobalId id) const {
  const Global& global = (*this)[id];
  if (!global.body || global.has(kNoIpa) || global.linkage == Linkage::Weak) return false;
  return !isInterposable(id) || global.has(kInlineHint | kAlwaysInline);
}

AsmId Module::inlineAsm(const InlineAsm& wanted) {
  willChange();
  const auto [entry, isNew] = asms_.try_emplace(wanted);
  if (isNew) entry->second = asmsById_.add(&entry->first);
  return entry->second;
}

SignatureId Module::signature(const Signature& wanted) {
  uint64_t hash = hashMix(wanted.namedCount << 16, wanted.result.type.index);
  for (const Parameter& parameter : wanted.parameters) hash = hashMix(hash, parameter.type.index);
  SignatureId id = signatureIndex_.find(hash, [&](SignatureId s) { return (*this)[s] == wanted; });
  if (!id) {
    willChange();
    id = SignatureId(signatures_.size());
    signatures_.push_back(wanted);
    signatureIndex_.insert(hash, id);
  }
  return id;
}

AliasTag Module::aliasTag(Name name, AliasTag parent) {
  const uint64_t hash = hashMix(uint64_t{name.index} << 32, parent.index);
  AliasTag tag = aliasIndex_.find(hash, [&](AliasTag known) {
    return aliasClasses_[known].name == name && aliasClasses_[known].parent == parent;
  });
  if (!tag) {
    willChange();
    tag = aliasClasses_.add({name, parent});
    aliasIndex_.insert(hash, tag);
  }
  return tag;
}

}  // namespace dagcc::ir
