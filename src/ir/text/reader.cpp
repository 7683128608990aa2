// Reads the module-level items in three rounds: find where each starts, declare the types and
// globals, and then read the initializers and bodies, which may refer to any of them.
#include "ir/text/reader.h"

#include <algorithm>
#include <charconv>

#include "ir/text/foreign.h"
#include "ir/text/parser.h"
#include "ir/verifier.h"
#include "support/bits.h"

namespace dagcc::ir {
namespace text {
namespace {

// A variable or a function whose declaration has been read.
struct Pending {
  GlobalId id;
  size_t rest;  // The position of its initializer, its body or whatever else follows.
  size_t end;
  bool isDefinition;
  std::vector<Token> arguments;
};

class ModuleReader {
 public:
  explicit ModuleReader(Parser& parser) : parser_(parser), module_(parser.module) {}

  void read() {
    const std::vector<size_t> starts = findItems();
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
      parser_.at = starts[i];
      declare(starts[i + 1]);
    }
    for (const Pending& pending : pending_) define(pending);
    for (const Pending& alias : aliases_) defineAlias(alias);
    for (const size_t start : usedLists_) readUsedList(start);
    readStructRecords();
    for (const std::vector<Token>& record : recordsOf(kProfileList))
      module_.hotCount = countIn(record[1], record[1].content());
    if (layout_) checkLayouts(parser_, *layout_);
    if (parser_.isForOtherTarget) {
      if (!layout_)
        parser_.fail(triple_->loc, "IR for another target needs its 'target datalayout'");
      checkForeignCalls(parser_, *triple_);
    }
    for (const Pending& pending : pending_) {
      if (!module_[pending.id].body) continue;
      if (const auto violation = findViolation(module_, pending.id))
        parser_.fail(violation->loc, "{}", violation->message);
    }
  }

 private:
  bool isAtItem() const {
    for (const std::string_view word :
         {"define", "declare", "attributes", "target", "source_filename", "module"}) {
      if (parser_.sees(word)) return true;
    }
    const bool isName = parser_.sees(TokenKind::Local) || parser_.sees(TokenKind::Global) ||
                        parser_.sees(TokenKind::Metadata) ||
                        parser_.peek().spelling.starts_with('$');
    return isName && parser_.peek(1).spelling == "=";
  }

  // Returns the position at which each item starts, and then that of the end.
  std::vector<size_t> findItems() {
    std::vector<size_t> starts;
    while (!parser_.sees(TokenKind::End)) {
      if (!isAtItem()) parser_.failExpecting("a definition or a declaration");
      starts.push_back(parser_.at);
      noteDefinition();
      do {
        parser_.skipBalanced();
      } while (!parser_.sees(TokenKind::End) && !isAtItem());
    }
    starts.push_back(parser_.at);
    return starts;
  }

  void noteDefinition() {
    const size_t offset = parser_.sees("attributes") ? 1 : 0;
    const Token& name = parser_.peek(offset);
    bool isNew = true;
    if (name.kind == TokenKind::Local) {
      const std::string key = Parser::keyOf(name);
      const TypeId id = module_.types.namedStruct(module_.names.intern(key));
      isNew = parser_.structs.emplace(key, Parser::NamedStruct{id, parser_.at + 3}).second;
    } else if (name.kind == TokenKind::Metadata || name.kind == TokenKind::AttributeGroup) {
      isNew = parser_.definitions.emplace(name.spelling, parser_.at + offset + 2).second;
    }
    if (!isNew) parser_.fail(name.loc, "{} is defined twice", name.spelling);
  }

  void expectEnd(size_t end) const {
    if (parser_.at != end) parser_.failExpecting("a definition or a declaration");
  }

  void declare(size_t end) {
    const Token& first = parser_.take();
    if (first.spelling == "define" || first.spelling == "declare")
      return declareFunction(first.spelling == "define", end);
    if (first.kind == TokenKind::Global) return declareVariable(first, end);
    if (first.kind == TokenKind::Metadata || first.spelling == "attributes") {
      // All other metadata may be dropped, by LLVM's own rule.
      if (listsWord("!llvm.linker.options !llvm.dependent-libraries", first.spelling))
        parser_.refuse(first, "the request to the linker");
      if (first.spelling.starts_with("!dagcc.")) metadata_.push_back(first);
      return;
    }
    if (first.kind == TokenKind::Local) {
      parser_.expect("=");
      parser_.expect("type");
      parser_.defineStruct(first);
      parser_.at = parser_.structs[Parser::keyOf(first)].end;
    } else if (first.spelling == "source_filename") {
      module_.sourceName = assignedString().content();
    } else if (first.spelling == "target") {
      readTarget();
    } else if (first.spelling == "module") {
      parser_.expect("asm");
      if (!module_.assembly.empty()) module_.assembly += '\n';
      module_.assembly += parser_.expect(TokenKind::String, "a string").content();
    } else {
      parser_.refuse(first, "the comdat");
    }
    expectEnd(end);
  }

  const Token& assignedString() {
    parser_.expect("=");
    return parser_.expect(TokenKind::String, "a string");
  }

  void readTarget() {
    const TargetInfo& target = module_.target;
    if (parser_.accept("triple")) {
      triple_ = &assignedString();
      parser_.isForOtherTarget = !hasSameAbi(triple_->content(), target.triple);
      return;
    }
    parser_.expect("datalayout");
    const Token& layout = *(layout_ = &assignedString());
    const unsigned bytes = pointerBytesIn(layout.content());
    if (layout.content().starts_with('E'))
      parser_.fail(layout.loc, "big-endian data is not supported");
    if (bytes != target.wordBytes) {
      parser_.fail(layout.loc, "this IR has {}-bit pointers, but those of target '{}' have {} bits",
                   bytes * 8, target.name, target.wordBytes * 8);
    }
  }

  GlobalId add(const Token& name, Global global) {
    const std::string key = Parser::keyOf(name);
    if (key.empty() || key.find('\0') != std::string::npos) parser_.refuse(name, "the name");
    global.name = module_.names.intern(key);
    global.loc = name.loc;
    if (const GlobalId earlier = module_.find(global.name)) {
      parser_.diagnostics.error(name.loc, "{} is defined twice", name.spelling)
          .note(module_[earlier].loc, "it is first defined here");
      throw InputRejected{};
    }
    return module_.add(std::move(global));
  }

  void declareVariable(const Token& name, size_t end) {
    parser_.expect("=");
    if (name.content() == kUsedList || name.content() == "llvm.used")
      return usedLists_.push_back(parser_.at);
    if (name.content().starts_with("llvm.")) parser_.refuse(name, "the special variable");
    const bool isDefinition = !parser_.sees("external") && !parser_.sees("extern_weak");
    Global variable = parser_.specifiers();
    if (parser_.accept("alias")) return declareAlias(name, std::move(variable), end);
    variable.isConstant = parser_.accept("constant");
    if (!variable.isConstant && !parser_.accept("global")) {
      if (parser_.sees(TokenKind::Word)) parser_.refuse(parser_.peek(), "the specifier");
      parser_.failExpecting("'global' or 'constant'");
    }
    variable.type = isDefinition || parser_.sees("void") ? parser_.valueType() : parser_.type();
    variable.align = module_.types[variable.type].align;
    pending_.push_back({add(name, std::move(variable)), parser_.at, end, isDefinition});
  }

  // A call states its own signature, so that of an alias is not needed.
  void declareAlias(const Token& name, Global alias, size_t end) {
    alias.type = parser_.type();
    if (parser_.sees("(")) {
      parser_.skipBalanced();
      alias.signature = parser_.intern({});
    }
    parser_.expect(",");
    aliases_.push_back({add(name, std::move(alias)), parser_.at, end});
  }

  void defineAlias(const Pending& pending) {
    parser_.at = pending.rest;
    const Constant target = parser_.typedConstant();
    if (!target.base || target.bits != 0 ||
        !(module_[target.base].body || module_[target.base].initializer))
      parser_.fail(target.loc, "an alias must name a function or a variable that is defined here");
    Global& aliasee = module_[target.base];
    aliasee.attributes |= kUsed;
    module_[pending.id].aliasee = target.base;
    module_[pending.id].signature = aliasee.signature;
    module_[pending.id].align = aliasee.align;
    expectEnd(pending.end);
  }

  bool acceptSection(Global& global) {
    if (!parser_.accept("section")) return false;
    global.section = parser_.expect(TokenKind::String, "the name of a section").content();
    return true;
  }

  void skipAttachments() {
    while (parser_.sees(TokenKind::Metadata) && parser_.peek(1).kind == TokenKind::Metadata)
      parser_.at += 2;
  }

  uint64_t countIn(const Token& token, std::string_view digits) const {
    uint64_t count = 0;
    if (std::from_chars(digits.begin(), digits.end(), count).ptr != digits.end() || digits.empty())
      parser_.fail(token.loc, "a count must be a whole number");
    return count;
  }

  // LLVM writes -1 for a count that it does not know.
  std::optional<uint64_t> entryCountIn(const Token& reference) {
    const std::vector<Token> node = parser_.metadataOperands(reference);
    if (node.size() < 2 || node[0].content() != kEntryCount || node[1].spelling == "-1") return {};
    return countIn(node[1], node[1].spelling);
  }

  void declareFunction(bool isDefinition, size_t end) {
    skipAttachments();
    // Intrinsics are operations here, not globals, and are checked where they are called.
    const auto item =
        std::span(parser_.tokens).subspan(parser_.at, end - std::min(end, parser_.at));
    const auto firstName = std::ranges::find(item, TokenKind::Global, &Token::kind);
    if (firstName != item.end() && firstName->content().starts_with("llvm.")) {
      if (isDefinition) parser_.refuse(*firstName, "defining the intrinsic");
      return;
    }
    Global function = parser_.specifiers();
    Signature signature{.result = parser_.result()};
    const Token& name = parser_.expect(TokenKind::Global, "the function's name");
    if (function.linkage == Linkage::Common)
      parser_.fail(name.loc, "a function cannot be 'common'");
    std::vector<Token> arguments;
    parser_.expect("(");
    parser_.list(")", [&] {
      if (signature.isVariadic) parser_.failExpecting("nothing after '...'");
      signature.isVariadic = parser_.accept("...");
      if (signature.isVariadic) return;
      signature.parameters.push_back(parser_.parameter());
      arguments.push_back(parser_.sees(TokenKind::Local) ? parser_.take() : parser_.peek());
    });
    signature.namedCount = arguments.size();
    function.signature = parser_.intern(std::move(signature));
    FunctionAttributes attributes;
    parser_.functionAttributes(attributes);
    acceptSection(function);
    if (parser_.accept("align")) function.align = parser_.alignment();
    parser_.functionAttributes(attributes);
    function.attributes = attributes.flags;
    function.allocationSize = attributes.allocationSize;
    function.disabledPasses = std::move(attributes.disabledPasses);
    function.errorIfCalled = std::move(attributes.errorIfCalled);
    function.warningIfCalled = std::move(attributes.warningIfCalled);
    for (; parser_.sees(TokenKind::Metadata) && parser_.peek(1).kind == TokenKind::Metadata;
         parser_.at += 2) {
      if (parser_.sees("!prof")) function.entryCount = entryCountIn(parser_.peek(1));
    }
    pending_.push_back(
        {add(name, std::move(function)), parser_.at, end, isDefinition, std::move(arguments)});
  }

  void define(const Pending& pending) {
    parser_.at = pending.rest;
    Global& global = module_[pending.id];
    if (global.isFunction()) {
      if (pending.isDefinition) readBody(parser_, pending.id, pending.arguments);
      return expectEnd(pending.end);
    }
    if (pending.isDefinition)
      global.initializer =
          std::make_unique<Initializer>(initializerOf(parser_.constant(global.type)));
    while (parser_.accept(",")) {
      if (acceptSection(global)) continue;
      if (parser_.sees(TokenKind::Word) && !parser_.sees("align"))
        parser_.refuse(parser_.peek(), "the attribute");
      if (parser_.accept("align")) global.align = parser_.alignment();
      skipAttachments();
    }
    FunctionAttributes ofFunctionsOnly;
    parser_.functionAttributes(ofFunctionsOnly);
    expectEnd(pending.end);
  }

  // The only expression that an initializer may hold.
  Initializer differenceOfLabels(const Constant& constant) const {
    if (constant.op == Op::Trunc && constant.members[0].op == Op::Sub)
      return differenceOfLabels(constant.members[0]);
    const auto isLabel = [&](const Constant& c) { return c.base && module_[c.base].labelOf; };
    // One that is no longer jumped to was written as a number, and nothing can use the distance.
    const auto isUnused = [](const Constant& c) { return c.kind == Constant::Scalar; };
    if (constant.op == Op::Sub && std::ranges::any_of(constant.members, isUnused) &&
        std::ranges::all_of(constant.members, [&](auto& c) { return isLabel(c) || isUnused(c); }))
      return {};
    if (constant.op != Op::Sub || !std::ranges::all_of(constant.members, isLabel))
      parser_.fail(constant.loc, "'{}' is not supported in an initializer", info(constant.op).name);
    return {.kind = Initializer::Address,
            .base = constant.members[0].base,
            .bits = constant.members[0].bits - constant.members[1].bits,
            .minus = constant.members[1].base};
  }

  Initializer initializerOf(Constant constant) const {
    switch (constant.kind) {
      case Constant::Zero:
      case Constant::Undef: return {};
      case Constant::Scalar:
        return {.kind = constant.bits == 0 ? Initializer::Zero : Initializer::Scalar,
                .bits = constant.bits};
      case Constant::Address:
        return {Initializer::Address, constant.base,
                static_cast<uint64_t>(signExtend(constant.bits, module_.types[kPtr].bits))};
      case Constant::SizeOf:
        return {.kind = Initializer::Scalar, .bits = module_.types[constant.measured].size};
      case Constant::Bytes: return {.kind = Initializer::Bytes, .bytes = std::move(constant.bytes)};
      case Constant::Members: break;
      case Constant::Expression: return differenceOfLabels(constant);
    }
    Initializer whole{.kind = Initializer::Members};
    for (Constant& member : constant.members)
      whole.members.push_back(initializerOf(std::move(member)));
    return whole;
  }

  void readUsedList(size_t start) {
    parser_.at = start;
    parser_.expect("appending");
    parser_.expect("global");
    for (const Constant& member : parser_.typedConstant().members) {
      if (member.base) module_[member.base].attributes |= kUsed;
    }
  }

  // The records in one of dagcc's lists: each is a name, and then strings about what has it.
  std::vector<std::vector<Token>> recordsOf(std::string_view list) {
    std::vector<std::vector<Token>> records;
    const auto found = std::ranges::find(metadata_, list, &Token::content);
    if (found == metadata_.end()) return records;
    for (const Token& reference : parser_.metadataOperands(*found)) {
      const auto& record = records.emplace_back(parser_.metadataOperands(reference));
      const auto isString = [](const Token& token) { return token.kind == TokenKind::String; };
      const bool isStrings = !record.empty() && std::ranges::all_of(record, isString);
      if (list == kExposureList && (!isStrings || record.size() % 2 == 0))
        parser_.fail(reference.loc,
                     "an exposure record is a struct's name, then causes and places");
      if (!isStrings || ((list == kDefinitionList || list == kProfileList) && record.size() != 2))
        parser_.fail(reference.loc, "this is not a record of !{}", list);
    }
    return records;
  }

  TypeId structNamed(const Token& name) {
    const auto named = parser_.structs.find(name.content());
    if (named == parser_.structs.end()) parser_.fail(name.loc, "there is no such struct");
    return named->second.id;
  }

  void readStructRecords() {
    for (const std::vector<Token>& record : recordsOf(kExposureList)) {
      std::vector<Exposure>& exposures = module_.types.exposureRecord(structNamed(record[0]));
      for (size_t i = 1; i < record.size(); i += 2)
        exposures.push_back({record[i].content(),
                             record[i + 1].content().empty() ? SourceLoc{} : record[i].loc,
                             record[i + 1].content()});
    }
    for (const std::vector<Token>& record : recordsOf(kDefinitionList))
      module_.types.setDefinition(structNamed(record[0]), record[1].content());
    for (const std::vector<Token>& record : recordsOf(kMemberList)) {
      const TypeId type = structNamed(record[0]);
      std::vector<std::string> declarations;
      for (const Token& text : std::span(record).subspan(1)) declarations.push_back(text.content());
      if (declarations.size() != module_.types[type].fields.size())
        parser_.fail(record[0].loc, "this struct has another number of fields");
      module_.types.setDeclarations(type, std::move(declarations));
    }
    for (const std::vector<Token>& record : recordsOf(kStructTagList)) {
      // Another tool may have removed the global, and left the record.
      const GlobalId id = module_.find(module_.names.intern(record[0].content()));
      for (size_t i = 1; id && i < record.size(); ++i)
        module_[id].structTags.push_back(record[i].content());
    }
  }

  Parser& parser_;
  Module& module_;
  const Token* layout_ = nullptr;
  const Token* triple_ = nullptr;
  std::vector<Pending> pending_, aliases_;
  std::vector<size_t> usedLists_;
  std::vector<Token> metadata_;  // The names of dagcc's own lists.
};

}  // namespace
}  // namespace text

void readModule(const SourceFile& file, Module& module, Diagnostics& diagnostics) {
  text::Parser parser(file, module, diagnostics);
  if (module.sourceName.empty()) module.sourceName = file.path;
  text::ModuleReader(parser).read();
}

DeclaredTarget declaredTarget(const SourceFile& file) {
  const std::vector<text::Token> tokens = text::tokenize(file);
  DeclaredTarget declared;
  for (size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i].spelling != "target") continue;
    const text::Token &key = tokens[i + 1], &value = tokens[i + 3];
    if (key.spelling == "triple") declared.triple = value.content();
    if (key.spelling == "datalayout") declared.pointerBytes = text::pointerBytesIn(value.content());
  }
  return declared;
}

}  // namespace dagcc::ir
