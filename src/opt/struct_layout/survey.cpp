#include "opt/struct_layout/survey.h"

#include <algorithm>

#include "analysis/control/call_graph.h"
#include "opt/struct_layout/extents.h"
#include "opt/struct_layout/sizes.h"

namespace dagcc::ir::layout {
namespace {

constexpr std::string_view kInteger = "conversion between a pointer and an integer";
constexpr std::string_view kOutside = "a pointer shared with code outside the program, through";
constexpr std::string_view kByValue = "use of its bytes as one value";
constexpr std::string_view kVariadic = "a pointer passed through '...'";
constexpr std::string_view kString = "a string that may not end within its field, handed to";
constexpr std::string_view kCounted = "access to its bytes by a count that is no sizeof";

class Surveyor {
 public:
  Surveyor(const Program& program, Survey& survey)
      : program_(program),
        module_(program.module),
        types_(program.module.types),
        survey_(survey),
        cells_(survey.cells),
        globalCells_(survey.globalCells) {}

  void run() {
    for (const TypeId id : types_.ids()) checkDefinition(id);
    for (size_t i = 0; i < module_.globalCount(); ++i) globalCells_.add(cells_.add());
    for (const GlobalId id : module_.globals()) visitGlobal(id);
    for (const GlobalId id : module_.globals()) checkTransfers(id);
    cells_.solve();
  }

 private:
  void checkDefinition(TypeId id) {
    const Type& type = types_[id];
    if (type.kind != TypeKind::Struct) return;
    if (!type.exposures.empty())
      cells_.freeze(id, {type.exposures[0].cause, type.exposures[0].loc});
    if (!type.exposuresKnown || type.isOpaque)
      cells_.freeze(id, {"a definition that comes without a record of its uses"});
    if (type.isPacked) cells_.freeze(id, {"packing"});
    const auto isEmpty = [&](TypeId field) { return types_[field].size == 0; };
    if (type.size == 0 || std::ranges::any_of(type.fields, isEmpty))
      cells_.freeze(id, {"a member of no size"});
  }

  void visitGlobal(GlobalId id) {
    const Global& global = module_[id];
    const CellId cell = globalCells_[id];
    current_ = id;
    loc_ = global.loc;
    if (!global.isDefined() || !global.isLocal() || global.isReachedUnseen() || global.aliasee ||
        global.isThreadLocal()) {
      cells_[cell].escape |= {kOutside, loc_, global.name};
      writeNonZero(cell, kUnbounded);
    }
    if (global.body) return visitFunction(global);
    if (global.isFunction()) return;
    addObject({}, cell, global.type);
    if (global.initializer) visitInitializer(*global.initializer, global.type, cell, 0);
  }

  void addObject(ValueId value, CellId cell, TypeId type, unsigned sizeOperand = 0) {
    type = innermost(types_, type);
    cells_.useAs(cell, type, loc_);
    if (types_[type].kind == TypeKind::Struct)
      survey_.objects.push_back({{current_, value}, type, cell, sizeOperand});
  }

  // `offset` is from the start of the variable or field.
  void visitInitializer(const Initializer& initializer, TypeId type, CellId cell, uint64_t offset) {
    if (initializer.kind == Initializer::Bytes) {
      writeNonZero(cell, offset + (initializer.bytes.find_last_not_of('\0') + 1));
    } else if (initializer.kind != Initializer::Zero && initializer.kind != Initializer::Members) {
      writeNonZero(cell, offset + types_[type].size);
    }
    if (initializer.kind == Initializer::Address) {
      const CellId base = globalCells_[initializer.base];
      if (type != kPtr) return cells_.markUnknown(base, {kInteger, loc_});
      cells_.unify(target(cell), base, loc_);
      if (initializer.bits == 0) return;
      cells_[base].step |= {"an offset", loc_};
      cells_[base].hasInnerPointers = true;
      cells_[base].bytes |= {"an address within it in a static initializer", loc_};
    } else if (initializer.kind == Initializer::Scalar && type == kPtr) {
      cells_.markUnknown(target(cell), {kInteger, loc_});
    }
    const bool isStruct = types_[type].kind == TypeKind::Struct;
    for (size_t i = 0; i < initializer.members.size(); ++i) {
      visitInitializer(initializer.members[i], types_[type].member(i),
                       isStruct ? cells_.inner(cell, type, i, loc_) : cell,
                       isStruct ? 0 : offset + types_.memberOffset(type, i));
    }
  }

  void visitFunction(const Global& global) {
    const Function& function = *global.body;
    const Sizes sizes(function);
    UpperBounds bounds(function);
    function_ = &function;
    bounds_ = &bounds;
    sizes_ = &sizes;
    survey_.valueCells[current_].resize(function.valueCount());
    const Signature& signature = module_[global.signature];
    if (signature.isVariadic) cells_[globalCells_[current_]].escape |= {kVariadic, loc_};
    for (size_t i = 0; i < function.arguments().size(); ++i)
      pass(globalCells_[current_], i, signature.parameters[i], function.arguments()[i]);
    IdVector<ValueId, bool> isInTransfer(function.valueCount());
    survey_.transfers[current_] = findTransfers(function);
    for (const Transfer& transfer : survey_.transfers[current_]) {
      loc_ = locOf(module_, {current_, transfer.instructions[0]});
      join(transfer.address, transfer.pieces);
      for (const ValueId id : transfer.instructions) isInTransfer[id] = true;
    }
    for (const BlockId block : function.blocks()) {
      for (const ValueId id : function.instructions(block)) {
        loc_ = locOf(module_, {current_, id});
        if (!isInTransfer[id]) visit(id);
      }
    }
    checkSizes();
    sizes_ = nullptr;
    bounds_ = nullptr;
  }

  // Each transfer must move one whole struct. Its type is known only after the whole program has
  // been visited.
  void checkTransfers(GlobalId function) {
    for (const Transfer& transfer : survey_.transfers[function]) {
      const CellId cell = survey_.cellOf({function, transfer.pieces});
      const TypeId type = cells_[cell].type;
      if (!type || types_[type].kind != TypeKind::Struct || types_[type].size != transfer.bytes)
        cells_.markUnknown(cell, {kByValue, locOf(module_, {function, transfer.instructions[0]})});
    }
  }

  void checkSizes() {
    const auto freeze = [&](ValueId size, ValueId at) {
      cells_.freeze(sizes_->unit(size),
                    {"sizeof used as a number", locOf(module_, {current_, at})});
    };
    for (const ValueId id : sizes_->values()) {
      for (const Use use : function_->uses(id)) {
        const bool isSound = sizes_->isHarmless(program_, use) &&
                             (!sizes_->unit(use.user) || sizes_->isMultiple(use.user));
        if (isSound && (*function_)[use.user].op == Op::Call &&
            heapCallOf(program_, *function_, use.user) == HeapCall::None)
          survey_.reportedSizes.push_back({current_, use, sizes_->unit(id)});
        if (isSound) continue;
        // What is computed from it may end up as the size of anything.
        freeze(id, use.user);
        if (sizes_->unit(use.user)) freeze(use.user, use.user);
      }
    }
  }

  void visit(ValueId id) {
    const Value& value = (*function_)[id];
    cells_.freeze(value.type, {kByValue, loc_});
    switch (value.op) {
      case Op::Alloca: return addObject(id, cellOf(id), value.typeArgument());
      case Op::Load: return access(id, operand(id, 0), id);
      case Op::Store: return access(id, operand(id, 1), operand(id, 0));
      case Op::Gep: return visitGep(id);
      case Op::PtrAdd:
        cells_.useAs(join(id, operand(id, 0)), kI8, loc_);
        return noteStep(id, "an offset");
      case Op::Phi:
      case Op::Select:
        if (!hasCell(id)) break;
        for (const ValueId merged : function_->operands(id)) {
          if (hasCell(merged)) join(id, merged);
        }
        return;
      case Op::ICmp:
        if (!isPointer(operand(id, 0))) break;
        return compare(operand(id, 0), operand(id, 1));
      case Op::PtrToInt:
        if (allUses(id, [&](Use use) { return isPointerDifference(*function_, use.user); })) return;
        break;
      case Op::Sub:
        if (isPointerDifference(*function_, id)) visitDifference(id);
        return;
      case Op::MemCopy:
      case Op::MemMove: join(operand(id, 0), operand(id, 1)); [[fallthrough]];
      case Op::MemSet: return visitBlockOperation(id);
      case Op::LifetimeStart:
      case Op::LifetimeEnd: return;
      case Op::Call:
        if (isAsmCall(*function_, id)) break;
        return visitCall(id);
      case Op::Return:
        if (value.operandCount != 0) send(slot(globalCells_[current_], 0), operand(id, 0));
        return;
      default: break;
    }
    const Cause cause{value.op == Op::VaStart ? kVariadic
                      : is(value.op, kCast)   ? kInteger
                                              : "a pointer in an operation that is not followed",
                      loc_};
    for (const ValueId used : function_->operands(id)) {
      if (hasCell(used)) cells_.markUnknown(cellOf(used), cause);
    }
    if (hasCell(id)) cells_.markUnknown(cellOf(id), cause);
  }

  void access(ValueId id, ValueId address, ValueId moved) {
    const CellId cell = cellOf(address);
    hold(cell, moved);
    if ((*function_)[id].has(kVolatile)) cells_[cell].reveal |= {"volatile", loc_};
    const Type& type = function_->typeOf(moved);
    if (type.element) countBytes(id, address, {type.size}, {kCounted, loc_});
    if (moved == id || function_->constantBits(moved) == 0) return;
    // Only character stores are tracked by offset, to tell whether a string stays terminated.
    writeNonZero(cell, type.size == 1 ? bounds_->ofOffset(address, id) + 1 : kUnbounded);
  }

  // The value goes into the cell, or comes out of it.
  void hold(CellId cell, ValueId value) {
    const TypeId type = (*function_)[value].type;
    cells_.useAs(cell, type, loc_);
    if (type == kPtr) {
      cells_.unify(target(cell), cellOf(value), loc_);
    } else if (const TypeId part = innermost(types_, type);
               part == kPtr || types_[part].isAggregate()) {
      cells_.markUnknown(cell, {kByValue, loc_});
    }
    if (isPieces(*function_, value)) cells_.markUnknown(cellOf(value), {kByValue, loc_});
  }

  // Likewise for a parameter or a result. Pieces have the cell of the struct that they are of.
  void send(CellId slot, ValueId value) {
    if (!isPieces(*function_, value)) return hold(slot, value);
    cells_.unify(cells_.inner(slot, kVoid, 0, loc_), cellOf(value), loc_);
  }

  void visitGep(ValueId id) {
    const TypeId type = (*function_)[id].typeArgument();
    const CellId base = cellOf(operand(id, 0));
    if (const auto field = fieldSelectedBy(*function_, id))
      return cells_.unify(cellOf(id), cells_.inner(base, type, *field, loc_), loc_);
    cells_.useAs(join(id, operand(id, 0)), type, loc_);
    noteStep(id, "an index");
    if ((*function_)[id].operandCount != 2 && types_[innermost(types_, type)].isAggregate())
      cells_.markUnknown(base, {"an address that takes several steps at once", loc_});
  }

  void noteStep(ValueId id, std::string_view what) {
    const auto staysInSight = [&](Use use) {
      const Op op = (*function_)[use.user].op;
      if (op == Op::Call) return !libraryCallee(program_, *function_, use.user).empty();
      return op != Op::Phi && op != Op::Select && op != Op::Return &&
             (op != Op::Store || use.position == 1);
    };
    const bool isStart = (*function_)[id].operandCount == 2 &&
                         function_->constantBits(operand(id, 1)) == 0 &&
                         !strideOf(*function_, operand(id, 0));
    Cell& cell = cells_[cellOf(id)];
    cell.step |= {what, loc_};
    cell.hasInnerPointers |= !isStart && !allUses(id, staysInSight);
  }

  void compare(ValueId left, ValueId right) {
    if (function_->constantBits(left) || function_->constantBits(right)) return;
    cells_[join(left, right)].compare |= {"comparison of the addresses of fields", loc_};
  }

  void visitDifference(ValueId id) {
    const ValueId left = operand(operand(id, 0), 0);
    const ValueId right = operand(operand(id, 1), 0);
    const CellId cell = join(left, right);
    compare(left, right);
    cells_[cell].step |= {"a difference", loc_};
    // With a null pointer on one side, the difference is the other's address.
    if (function_->constantBits(left) || function_->constantBits(right))
      cells_.markUnknown(cell, {kInteger, loc_});
    for (const Use use : function_->uses(id)) {
      const Value& user = (*function_)[use.user];
      const bool isDivided = (user.op == Op::SDiv || user.op == Op::UDiv) && user.has(kExact);
      if (const TypeId unit = isDivided ? sizes_->unit(operand(use.user, 1)) : TypeId()) {
        cells_.useAs(cell, unit, loc_);
      } else {
        cells_[cell].bytes |= {"a distance in bytes", loc_};
      }
    }
  }

  void visitBlockOperation(ValueId id) {
    const CellId cell = cellOf(operand(id, 0));
    const ValueId length = operand(id, 2);
    if ((*function_)[id].has(kVolatile)) cells_.markUnknown(cell, {"volatile", loc_});
    const TypeId unit = sizes_->unit(length);
    const bool fills = (*function_)[id].op == Op::MemSet;
    // The source and the destination of a copy share a cell, so the copy adds no nonzero bytes
    // unless it is at an offset.
    const bool bringsBytes = fills ? function_->constantBits(operand(id, 1)) != 0
                                   : !unit && strideOf(*function_, operand(id, 0));
    if (unit) {
      cells_.useAs(cell, unit, loc_);
      if (bringsBytes) writeNonZero(cell, kUnbounded);
      const Value& size = (*function_)[length];
      if (size.op == Op::SizeOf && size.typeArgument() == unit) return;
    }
    const Cause cause{unit ? "a run of elements that may leave its field" : kCounted, loc_};
    (unit ? cells_[cell].step : cells_[cell].bytes) |= cause;
    const uint64_t bytes = bounds_->ofNumber(length, id);
    noteExtent(id, operand(id, 0), {bytes, bringsBytes ? bytes : 0}, cause);
    if (!fills) noteExtent(id, operand(id, 1), {bytes}, cause);
  }

  void countBytes(ValueId user, ValueId address, const Extent& extent, const Cause& cause) {
    cells_[cellOf(address)].bytes |= cause;
    noteExtent(user, address, extent, cause);
  }

  void noteExtent(ValueId user, ValueId address, const Extent& extent, const Cause& cause) {
    const CellId cell = cellOf(address);
    if (extent.readsString) cells_[cell].readAsString |= {kString, loc_, cause.subject};
    if (extent.bytes == 0) return;
    const uint64_t offset = bounds_->ofOffset(address, user);
    // As for a load, an index is taken to name an element of its array.
    const bool isOneElement = extent.bytes <= strideOf(*function_, address).value_or(0) &&
                              !function_->constantBits(function_->operands(address).back());
    cells_[cell].reach(extent.bytes + (isOneElement ? 0 : offset), cause);
    if (extent.nonZeroBytes != 0) writeNonZero(cell, offset + extent.nonZeroBytes);
  }

  void writeNonZero(CellId cell, uint64_t end) {
    cells_[cell].mostNonZeroBytes = std::max(cells_[cell].mostNonZeroBytes, end);
  }

  void visitCall(ValueId id) {
    if (const HeapCall kind = heapCallOf(program_, *function_, id); kind != HeapCall::None)
      return visitHeapCall(id, kind);
    // Each call of an external function gets its own cell, so that the arguments of different calls
    // are not unified.
    const GlobalId callee = directCallee(module_, *function_, id);
    const bool isOutside = callee && !module_[callee].body;
    const CellId code = isOutside ? cells_.add() : cellOf(operand(id, 0));
    if (isOutside) cells_[code].escape = {kOutside, loc_, module_[callee].name};
    const LibraryCall known = describeLibraryCall(program_, *function_, id, *bounds_);
    const Signature& signature = module_[(*function_)[id].signature()];
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      if (!known.extentOf(i + 1) || !isPointer(operand(id, i + 1)))
        pass(code, i, signature.parameters[i], operand(id, i + 1));
    }
    if (isOutside) visitLibraryCall(id, known);
    if (function_->isUnused(id)) return;
    if (!known.resultPointsInto || !isPointer(id)) return send(slot(code, 0), id);
    cells_[join(id, known.resultPointsInto)].hasInnerPointers = true;
  }

  // A known library function can observe the bytes that it is given, but not their address.
  void visitLibraryCall(ValueId id, const LibraryCall& known) {
    const Name callee = module_.names.intern(libraryCallee(program_, *function_, id));
    const Cause cause{"bytes handed to", loc_, callee};
    for (const ValueId count : known.counts) {
      if (const TypeId unit = sizes_->unit(count)) cells_.freeze(unit, cause);
    }
    for (unsigned i = 1; i < (*function_)[id].operandCount; ++i) {
      const std::optional<Extent> extent = known.extentOf(i);
      if (!extent || !isPointer(operand(id, i))) continue;
      cells_[cellOf(operand(id, i))].escape |= cause;
      countBytes(id, operand(id, i), *extent, cause);
    }
  }

  void visitHeapCall(ValueId id, HeapCall kind) {
    const bool releases = kind == HeapCall::Free || kind == HeapCall::Realloc;
    // Freeing the address of the first field frees the struct, and so depends on the layout.
    if (releases) cells_[cellOf(operand(id, 1))].reveal |= {"a field's address freed", loc_};
    if (kind == HeapCall::Free) return;
    if (releases) join(id, operand(id, 1));
    for (unsigned i = 1; i < (*function_)[id].operandCount; ++i) {
      if (const TypeId unit = sizes_->unit(operand(id, i)))
        return addObject(id, cellOf(id), unit, i);
    }
    cells_[cellOf(id)].bytes |= {"allocation by a count of bytes that is no sizeof", loc_};
  }

  // Records an argument at a call, or a parameter in the callee.
  void pass(CellId code, unsigned position, const Parameter& parameter, ValueId value) {
    send(slot(code, position + 1), value);
    const TypeId copied = parameter.byValue ? parameter.byValue : parameter.structReturn;
    if (!copied) return;
    cells_.useAs(cellOf(value), copied, loc_);
    if (types_[copied].kind != TypeKind::Struct)
      cells_.markUnknown(cellOf(value), {kByValue, loc_});
    if (parameter.byValue) survey_.passedOnStack.try_emplace(copied, loc_);
  }

  // A constant gets a new cell at each use, so that null does not unify all pointers.
  CellId cellOf(ValueId id) {
    const Value& value = (*function_)[id];
    CellId& known = survey_.valueCells[current_][id];
    if (value.op == Op::Global) return known = globalCells_[value.global()];
    if (value.op != Op::Constant && value.op != Op::Undef)
      return known ? known : known = cells_.add();
    const CellId cell = cells_.add();
    if (value.payload != 0) cells_.markUnknown(cell, {kInteger, loc_});
    return cell;
  }

  CellId join(ValueId a, ValueId b) {
    const CellId cell = cellOf(a);
    cells_.unify(cell, cellOf(b), loc_);
    return cell;
  }

  template <class Test>
  bool allUses(ValueId id, Test test) const {
    for (const Use use : function_->uses(id)) {
      if (!test(use)) return false;
    }
    return true;
  }

  CellId target(CellId pointer) { return cells_.inner(pointer, kPtr, 0, loc_); }
  CellId slot(CellId code, unsigned index) { return cells_.inner(code, kVoid, index, loc_); }
  ValueId operand(ValueId id, unsigned i) const { return function_->operand(id, i); }
  bool isPointer(ValueId id) const { return (*function_)[id].type == kPtr; }
  bool hasCell(ValueId id) const { return isPointer(id) || isPieces(*function_, id); }

  const Program& program_;
  const Module& module_;
  const Types& types_;
  Survey& survey_;
  PointsToGraph& cells_;
  IdVector<GlobalId, CellId>& globalCells_;

  // Where the walk is.
  GlobalId current_;
  const Function* function_ = nullptr;
  const Sizes* sizes_ = nullptr;
  UpperBounds* bounds_ = nullptr;
  SourceLoc loc_;
};

// An address computed from a constant has no cell to record it in, and may be an `offsetof`.
void freezeConstantAddresses(const Module& module, PointsToGraph& cells) {
  forEachInstruction(module, [&](const Function& function, Site site) {
    const Value& value = function[site.value];
    if (value.op == Op::Gep && function.constantBits(function.operand(site.value, 0)))
      cells.freeze(value.typeArgument(), {"an offset from null", locOf(module, site)});
  });
}

// So that the work for each struct need not walk the program again.
void indexSites(const Program& program, Survey& survey) {
  const Module& module = program.module;
  for (const Object& object : survey.objects) survey.sites[object.type].objects.push_back(object);
  forEachInstruction(module, [&](const Function& function, Site site) {
    const bool isGep = function[site.value].op == Op::Gep;
    const HeapCall call = heapCallAt(program, site);
    if (!isGep && call == HeapCall::None) return;
    const ValueId pointer = isGep                    ? function.operand(site.value, 0)
                            : call == HeapCall::Free ? function.operand(site.value, 1)
                                                     : site.value;
    if (const TypeId type = survey.pointee({site.global, pointer}))
      (isGep ? survey.sites[type].geps : survey.sites[type].heapCalls).push_back(site);
  });
  for (const GlobalId id : module.globals()) {
    const auto note = [&](GlobalId used, ValueId address = {}) {
      survey.mentions[used].push_back({id, address});
    };
    if (module[id].initializer) forEachGlobalUsed(*module[id].initializer, note);
    if (module[id].body) forEachGlobalUsed(*module[id].body, note);
  }
}

}  // namespace

Survey::Survey(const Program& program)
    : cells(program.module.types),
      valueCells(program.module.globalCount()),
      sites(program.module.types.ids().limit),
      mentions(program.module.globalCount()),
      transfers(program.module.globalCount()) {
  Surveyor(program, *this).run();
  freezeConstantAddresses(program.module, cells);
  indexSites(program, *this);
}

CellId Survey::cellOf(Site pointer) const {
  if (!valueCells.contains(pointer.global)) return {};
  const IdVector<ValueId, CellId>& known = valueCells[pointer.global];
  return known.contains(pointer.value) && known[pointer.value] ? cells.find(known[pointer.value])
                                                               : CellId();
}

std::optional<unsigned> fieldSelectedBy(const Function& function, ValueId id) {
  const Value& value = function[id];
  if (value.op != Op::Gep || value.operandCount != 3 ||
      function.types()[value.typeArgument()].kind != TypeKind::Struct ||
      function.constantBits(function.operand(id, 1)) != 0)
    return std::nullopt;
  return static_cast<unsigned>(function[function.operand(id, 2)].payload);
}

std::optional<uint64_t> strideOf(const Function& function, ValueId id) {
  if (function[id].op == Op::PtrAdd) return 1;
  if (function[id].op != Op::Gep || fieldSelectedBy(function, id)) return std::nullopt;
  return function.types()[function[id].typeArgument()].size;
}

SourceLoc locOf(const Module& module, Site site) {
  const Global& global = module[site.global];
  return site.value && (*global.body)[site.value].loc ? (*global.body)[site.value].loc : global.loc;
}

}  // namespace dagcc::ir::layout
