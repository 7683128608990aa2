#include "machine/debug/locations.h"

#include "ir/dominators.h"
#include "machine/debug/available_values.h"
#include "machine/frame/frame.h"

namespace dagcc::machine::dwarf {
namespace {

using ir::debug::BindingId, ir::debug::CallId, ir::debug::Instance, ir::debug::Point,
    ir::debug::ScopeId, ir::debug::Source;

// Beyond this many pairs of an instruction and a variable in scope, the rest are given up.
constexpr uint64_t kMostLookups = 20'000'000;
constexpr unsigned kMostRenames = 64;

uint64_t keyOf(Instance instance) {
  return uint64_t{instance.call.index} << 32 | instance.variable.index;
}

// The last binding of each variable. Bindings form a tree, in which the next instruction's is
// seldom far away.
class Environment {
 public:
  explicit Environment(const ir::debug::Info& info) : info_(info) {}

  void moveTo(BindingId target) {
    std::vector<BindingId> missing;
    for (; target && (depthOf(target) > path_.size() || path_[depthOf(target) - 1].first != target);
         target = info_.bindings[target].previous)
      missing.push_back(target);
    for (; path_.size() > depthOf(target); path_.pop_back())
      entryFor(path_.back().first) = path_.back().second;
    for (const BindingId id : ir::reversed(missing))
      path_.emplace_back(id, std::exchange(entryFor(id), id));
  }
  BindingId find(Instance instance) const {
    const auto found = last_.find(keyOf(instance));
    return found != last_.end() ? found->second : BindingId();
  }

 private:
  size_t depthOf(BindingId id) const { return id ? info_.bindings[id].depth : 0; }
  BindingId& entryFor(BindingId id) { return last_[keyOf(info_.bindings[id].instance)]; }

  const ir::debug::Info& info_;
  std::vector<std::pair<BindingId, BindingId>> path_;  // Each with the binding that it hides.
  std::unordered_map<uint64_t, BindingId> last_;
};

class Locator {
 public:
  Locator(const Function& function, std::span<const FrameRule> rules)
      : function_(function),
        notes_(*function.debug),
        info_(*function.module.debug),
        rules_(rules),
        environment_(info_) {
    result_.scopes.push_back({function.module[function.global].debugScope});
    scopeNumbers_[{result_.scopes[0].scope, {}}] = 0;
    for (const ir::debug::Home& home : notes_.homes) homes_[keyOf(home.instance)] = &home;
  }

  Locations run(bool isOptimized) {
    if (isOptimized) available_.emplace(function_);
    for (const BlockId block : function_.order) {
      if (available_) available_->enter(block);
      for (const Instr& instr : function_.blocks[block].instrs)
        visit(instr, block == function_.order.front());
    }
    for (const ir::debug::Home& home :
         isOptimized ? std::vector<ir::debug::Home>() : notes_.homes) {
      if (const SlotId slot = notes_.holders.at(home.address).slot; slot && !rules_.empty()) {
        Expression& location = result_.fixed[home.instance] = addressOf(slot);
        if (home.isIndirect) location.add(kOpDeref);
      }
    }
    return std::move(result_);
  }

 private:
  // A scope of some other function can only come from a pass that copied code without telling.
  size_t scopeNumber(ScopeId scope, CallId call) {
    if (const auto known = scopeNumbers_.find({scope, call}); known != scopeNumbers_.end())
      return known->second;
    const ScopeId parent = info_.scopes[scope].parent;
    if (!parent && !call) return 0;
    const size_t above = parent ? scopeNumber(parent, call)
                                : scopeNumber(info_.calls[call].scope, info_.calls[call].outer);
    result_.scopes[above].children.push_back(result_.scopes.size());
    result_.scopes.push_back({.scope = scope, .call = call, .parent = above});
    return scopeNumbers_[{scope, call}] = result_.scopes.size() - 1;
  }

  // An instruction with no location stays on the line before it, and so in that scope.
  void visit(const Instr& instr, bool isInEntry) {
    instr_ = &instr;
    const Point* own = info_.pointOf(instr.loc);
    if (info_.files.withoutAlias(instr.loc)) scope_ = own ? scopeNumber(own->scope, own->call) : 0;
    point_ = own && info_.files.withoutAlias(instr.loc) ? *own : Point{.isPrologue = true};
    if (point_.isPrologue && !point_.call)
      point_.bindings = isInEntry && scope_ == 0 ? notes_.entry : BindingId();
    if (available_) {
      available_->arriveAt(instr);
      environment_.moveTo(point_.bindings);
    }
    for (size_t number = scope_;; number = result_.scopes[number].parent) {
      extend(result_.scopes[number]);
      if (number == 0) break;
    }
    if (available_) available_->pass(instr);
    ++position_;
  }

  // A variable's range may run on through code that is outside its scope, where nobody asks for it.
  void extend(ScopeInstance& scope) {
    const uint32_t lastEnd = scope.ranges.empty() ? 0 : scope.ranges.back().end;
    if (scope.ranges.empty() || lastEnd != position_) scope.ranges.push_back({position_});
    scope.ranges.back().end = position_ + 1;
    const std::vector<ir::debug::VariableId>& variables = info_.scopes[scope.scope].variables;
    lookups_ += variables.size();
    if (!available_ || rules_.empty() || lookups_ > kMostLookups) return;
    scope.locations.resize(variables.size());
    for (size_t i = 0; i < variables.size(); ++i) {
      isCutShort_ = false;
      const Expression location = locate({variables[i], scope.call});
      if (!location) continue;
      std::vector<LocatedRange>& list = scope.locations[i];
      if (list.empty() || list.back().range.end != lastEnd || list.back().isCutShort ||
          list.back().location != location)
        list.push_back({{position_}, location});
      list.back().range.end = position_ + 1;
      list.back().isCutShort = isCutShort_;
    }
  }

  Expression locate(Instance instance) {
    const ir::debug::Variable& variable = info_.variables[instance.variable];
    if (const auto home = homes_.find(keyOf(instance)); home != homes_.end())
      return locateInMemory(*home->second);
    const BindingId binding = environment_.find(instance);
    const auto found = notes_.sources.find(binding);
    if (found == notes_.sources.end()) return {};
    const Source source =
        found->second.kind == Source::Lost ? renamed(found->second.value()) : found->second;
    const uint64_t size = info_.types[variable.type].size;
    if (source.kind == Source::Constant) return Expression().addConstant(source.payload, size);
    if (source.kind == Source::Address) return addressAsValue(ir::GlobalId(source.payload));
    return source.kind == Source::Value ? locateValue(notes_.holders.at(source.value()), size)
                                        : Expression();
  }

  Source renamed(ir::ValueId value) const {
    ir::debug::RenameId id = point_.renames;
    for (unsigned i = 0; id && i < kMostRenames && notes_.renamed.contains(id);
         ++i, id = info_.renames[id].previous) {
      if (info_.renames[id].from == value) return notes_.renamed.at(id);
    }
    return {};
  }

  // Naming a symbol that is not defined here could make the link fail.
  Expression addressAsValue(ir::GlobalId id) const {
    const ir::Global& global = function_.module[id];
    if (global.isErased || !global.isDefined() || global.isThreadLocal() ||
        global.linkage == ir::Linkage::AvailableExternally)
      return {};
    return Expression{id}.add(kOpStackValue);
  }

  // A realigned frame's slots are found from a register, which only the body keeps in place.
  bool reachesSlots() const {
    return !function_.frame.isRealigned ||
           (rules_[position_] == bodyRuleOf(function_) && !point_.isPrologue);
  }

  Expression addressOf(SlotId id) const {
    const Frame& frame = function_.frame;
    const Machine& machine = function_.machine;
    const Slot& slot = frame.slots[id];
    if (slot.kind == Slot::Incoming) return Expression().add(kOpFbreg).addSigned(slot.offset);
    if (!frame.isRealigned)
      return Expression().add(kOpFbreg).addSigned(slot.offset -
                                                  static_cast<int64_t>(frame.fixedBytes));
    const Reg base = frame.isDynamic ? machine.basePointer : machine.stackPointer;
    return Expression().addBasePlus(machine.registers[base.id].dwarfNumber.value(), slot.offset);
  }

  Place find(Reg name) {
    const Place place = available_.value().find(name, *instr_);
    if (!place ||
        (place.reg ? !function_.machine.registers[place.reg.id].dwarfNumber : !reachesSlots()))
      return {};
    const InstrDesc& desc = function_.desc(*instr_);
    isCutShort_ |= (desc.has(kIsCall) || desc.lineCount != 1 || instr_->opcode == kInlineAsm) &&
                   overwrites(function_, *instr_, place);
    return place;
  }
  unsigned numberOf(Reg reg) const {
    return function_.machine.registers[reg.id].dwarfNumber.value();
  }

  Expression locateValue(const Holder& holder, uint64_t size) {
    if (holder.constant) return Expression().addConstant(*holder.constant, size);
    if (holder.slot)
      return reachesSlots() ? addressOf(holder.slot).add(kOpStackValue) : Expression();
    Expression location;
    uint64_t covered = 0;
    for (const Reg name : holder.names) {
      const Place place = find(name);
      const RegisterClass& cls = function_.machine.classes[function_.classOf(name)];
      // A register may hold a float as a double, and is then spilled as one.
      const bool isWidened =
          cls.spillBytes != size &&
          function_.classOf(name) != function_.classOf(function_.machine.stackPointer);
      if (!place || (place.slot && isWidened)) return {};
      place.reg ? void(location.addRegister(numberOf(place.reg)))
                : void(location.bytes += addressOf(place.slot).bytes);
      covered += cls.spillBytes;
      if (covered < size || covered != cls.spillBytes)
        location.add(kOpPiece).addUnsigned(cls.spillBytes);
      if (covered >= size) return location;
    }
    return {};
  }

  Expression locateInMemory(const ir::debug::Home& home) {
    const Holder& address = notes_.holders.at(home.address);
    const DebugNote* note = notes_.find(*instr_);
    if (point_.isPrologue || (note && note->isEarly) || rules_[position_] != bodyRuleOf(function_))
      return {};
    if (address.slot) return addressOf(address.slot);
    const Place place = address.names.size() == 1 ? find(address.names[0]) : Place();
    if (!place) return {};
    return place.reg ? Expression().addBasePlus(numberOf(place.reg), 0)
                     : addressOf(place.slot).add(kOpDeref);
  }

  const Function& function_;
  const DebugNotes& notes_;
  const ir::debug::Info& info_;
  std::span<const FrameRule> rules_;
  std::map<std::pair<ScopeId, CallId>, size_t> scopeNumbers_;
  std::unordered_map<uint64_t, const ir::debug::Home*> homes_;
  Environment environment_;
  std::optional<AvailableValues> available_;
  Locations result_;
  uint64_t lookups_ = 0;

  // Of the instruction that is being visited.
  uint32_t position_ = 0;
  const Instr* instr_ = nullptr;
  Point point_;
  size_t scope_ = 0;
  bool isCutShort_ = false;
};

}  // namespace

Locations findLocations(const Function& function, std::span<const FrameRule> rules,
                        bool isOptimized) {
  return Locator(function, rules).run(isOptimized);
}

}  // namespace dagcc::machine::dwarf
