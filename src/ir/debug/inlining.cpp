// Gives the instructions of an inlined body their own Points. Each is within the call, and has the
// caller's variables as they were there, with the callee's on top.
#include <unordered_map>

#include "ir/debug/tracking.h"

namespace dagcc::ir::debug {
namespace {

class PointCopier {
 public:
  PointCopier(Info& info, SourceLoc call, const Function& body,
              const IdVector<ValueId, ValueId>& copyOf)
      : info_(info), body_(body), copyOf_(copyOf), site_(*info.pointOf(call)) {
    calls_[CallId()] = info.calls.add({call, site_.scope, site_.call});
    bindings_[BindingId()] = site_.bindings;
  }

  // An instruction that has no Point counts as part of the call.
  SourceLoc copy(SourceLoc loc) {
    const Point* old = info_.pointOf(loc);
    if (!old) return info_.calls[calls_[CallId()]].loc;
    const Point point{old->scope, copy(old->call),
                      copy(old->isPrologue && !old->call ? body_.debug->entry : old->bindings),
                      site_.renames, old->isPrologue};
    SourceLoc& known = locations_[loc.offset];
    if (!known) known = info_.tag(loc, point);
    return known;
  }

  Instance copy(Instance instance) { return {instance.variable, copy(instance.call)}; }

 private:
  CallId copy(CallId id) {
    if (const auto known = calls_.find(id); known != calls_.end()) return known->second;
    InlinedCall call = info_.calls[id];
    call.outer = copy(call.outer);
    return calls_[id] = info_.calls.add(call);
  }

  BindingId copy(BindingId id) {
    std::vector<BindingId> missing;
    for (; !bindings_.contains(id); id = info_.bindings[id].previous) missing.push_back(id);
    BindingId last = bindings_[id];
    for (const BindingId old : reversed(missing)) {
      const Binding binding = info_.bindings[old];
      Source source = resolve(body_, binding.source);
      if (source.kind == Source::Value && copyOf_[source.value()]) {
        source.payload = copyOf_[source.value()].index;
      } else if (source.kind == Source::Value || source.kind == Source::Lost) {
        source = {};
      }
      last = bindings_[old] = info_.bind(last, copy(binding.instance), source);
    }
    return last;
  }

  Info& info_;
  const Function& body_;
  const IdVector<ValueId, ValueId>& copyOf_;
  const Point site_;
  std::unordered_map<CallId, CallId> calls_;
  std::unordered_map<BindingId, BindingId> bindings_;
  std::unordered_map<uint32_t, SourceLoc> locations_;
};

}  // namespace

void noteInlining(Function& caller, ValueId call, const Function& body,
                  const IdVector<ValueId, ValueId>& copyOf) {
  Info& info = *caller.debug->info;
  const SourceLoc site = caller[call].loc;
  std::optional<PointCopier> copier;
  if (body.debug && info.pointOf(site)) copier.emplace(info, site, body, copyOf);
  for (const BlockId block : body.blocks()) {
    for (const ValueId id : body.instructions(block)) {
      if (copyOf[id]) caller[copyOf[id]].loc = copier ? copier->copy(body[id].loc) : site;
    }
  }
  if (!copier) return;
  for (const Home& home : body.debug->homes) {
    if (const ValueId address = addressOf(body, home); address && copyOf[address])
      caller.debug->homes.push_back(
          {copier->copy(home.instance), copyOf[address], home.isIndirect});
  }
}

}  // namespace dagcc::ir::debug
