#include "ir/text/parser.h"

#include <algorithm>

#include "ir/text/printer.h"
#include "support/bits.h"

namespace dagcc::ir::text {
namespace {

constexpr unsigned kMostNesting = 1000;
constexpr uint64_t kMostLanes = 4096;
constexpr uint64_t kLargestAlignment = uint64_t{1} << 30;

}  // namespace

std::optional<Op> findOp(std::string_view word) {
  for (const OpInfo& row : kOps) {
    if (row.name == word && !is(row.op, kLeaf | kIntrinsic)) return row.op;
  }
  return std::nullopt;
}

Parser::Nesting::Nesting(Parser& parser) : depth_(parser.depth_) {
  if (++depth_ > kMostNesting)
    parser.fail(parser.peek().loc, "nested more than {} levels deep", kMostNesting);
}

const Token& Parser::take() {
  if (sees(TokenKind::End)) fail(peek().loc, "unexpected end of file");
  if (sees(TokenKind::Invalid)) failExpecting("a token");
  return tokens[at++];
}

bool Parser::accept(std::string_view spelling) {
  if (!sees(spelling)) return false;
  ++at;
  return true;
}

void Parser::expect(std::string_view spelling) {
  if (!accept(spelling)) failExpecting(fmt::format("'{}'", spelling));
}

const Token& Parser::expect(TokenKind kind, std::string_view description) {
  if (!sees(kind)) failExpecting(description);
  return take();
}

void Parser::failExpecting(std::string_view description) const {
  const Token& found = peek();
  if (found.kind == TokenKind::End)
    fail(found.loc, "expected {} before the end of the file", description);
  if (found.spelling == "\"") fail(found.loc, "this string is never closed");
  if (found.kind == TokenKind::Invalid)
    fail(found.loc, "stray byte 0x{:02x}", static_cast<uint8_t>(found.spelling[0]));
  fail(found.loc, "expected {}, but found '{:.40}'", description, found.spelling);
}

void Parser::refuse(const Token& token, std::string_view kind) const {
  fail(token.loc, "{} '{:.80}' is not supported", kind, token.spelling);
}

bool Parser::skipAny(std::span<const Unobservable> table) {
  const size_t start = at;
  while (sees(TokenKind::Word) && isUnobservable(table, peek().spelling)) {
    take();
    if (sees("(")) skipBalanced();
  }
  return at != start;
}

void Parser::skipBalanced() {
  constexpr std::string_view kOpening = "([{", kClosing = ")]}";
  std::vector<const Token*> open;
  do {
    if (!open.empty() && sees(TokenKind::End))
      fail(open.back()->loc, "this '{}' is never closed", open.back()->spelling);
    const Token& token = take();
    if (token.kind != TokenKind::Punctuation) continue;
    if (kOpening.find(token.spelling) != std::string_view::npos) open.push_back(&token);
    const size_t closing = kClosing.find(token.spelling);
    if (closing == std::string_view::npos) continue;
    if (open.empty() || open.back()->spelling[0] != kOpening[closing])
      fail(token.loc, "this '{}' closes nothing", token.spelling);
    open.pop_back();
  } while (!open.empty());
}

uint64_t Parser::number() {
  const Token& token = expect(TokenKind::Integer, "a number");
  uint64_t value = 0;
  if (!parseWhole(token.spelling, value)) fail(token.loc, "this number is out of range");
  return value;
}

uint64_t Parser::alignment() {
  const SourceLoc loc = peek().loc;
  const uint64_t align = number();
  if (!isPowerOfTwo(align) || align > kLargestAlignment)
    fail(loc, "an alignment must be a power of two, at most {}", kLargestAlignment);
  return align;
}

std::string Parser::keyOf(const Token& name) {
  return name.isNumbered() ? ".unnamed." + name.content() : name.content();
}

TypeId Parser::type() {
  constexpr Keyword<TypeId> kNamed[] = {
      {"ptr", kPtr}, {"void", kVoid}, {"double", kF64}, {"float", kF32}};
  const Nesting nesting(*this);
  const Token& token = peek();
  TypeId id;
  uint64_t bits = 0;
  if (token.spelling.starts_with('i') && parseWhole(token.spelling.substr(1), bits)) {
    if (bits == 0 || bits > 64) refuse(token, "the type");
    take();
    id = types.integer(bits);
  } else if (const auto named = accept(kNamed)) {
    id = *named;
  } else if (sees(TokenKind::Local)) {
    id = defineStruct(take());
  } else if (sees("{") || (sees("<") && peek(1).spelling == "{")) {
    const bool isPacked = accept("<");
    id = checkSize(types.literalStruct(fields(isPacked), isPacked), token.loc);
  } else if (accept("[") || accept("<")) {
    id = sequenceType(token.spelling == "<");
  } else if (sees(TokenKind::Word)) {
    fail(token.loc, "'{:.80}' is not a supported type or attribute", token.spelling);
  } else {
    failExpecting("a type");
  }
  if (sees("*")) fail(peek().loc, "typed pointers are not supported; write 'ptr'");
  if (sees("addrspace")) refuse(peek(), "the attribute");
  return id;
}

TypeId Parser::valueType() {
  if (sees("void")) failExpecting("the type of a value");
  return sizedType();
}

TypeId Parser::sizedType() {
  const SourceLoc loc = peek().loc;
  const TypeId id = type();
  if (id == kVoid || types[id].isOpaque) fail(loc, "'{}' has no size", printType(module, id));
  return id;
}

TypeId Parser::checkSize(TypeId id, SourceLoc loc) const {
  if (types[id].size > lowBits(std::min(types[kPtr].bits, 48U)))
    fail(loc, "this type is too large");
  return id;
}

TypeId Parser::sequenceType(bool isVector) {
  if (sees("vscale")) refuse(peek(), "the vector length");
  const SourceLoc loc = peek().loc;
  const uint64_t count = number();
  expect("x");
  const TypeId element = sizedType();
  expect(isVector ? ">" : "]");
  if (!isVector) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(count, types[element].size, &size))
      fail(loc, "this type is too large");
    return checkSize(types.array(element, count), loc);
  }
  if (count == 0 || count > kMostLanes || types[element].bits == 0 || types[element].isVector())
    fail(loc, "a vector needs 1 to {} lanes of a scalar type", kMostLanes);
  return types.vector(element, count);
}

std::vector<TypeId> Parser::fields(bool isPacked) {
  std::vector<TypeId> parsed;
  expect("{");
  list("}", [&] { parsed.push_back(sizedType()); });
  if (isPacked) expect(">");
  return parsed;
}

TypeId Parser::defineStruct(const Token& name) {
  const auto found = structs.find(keyOf(name));
  if (found == structs.end()) fail(name.loc, "the type {} is not defined", name.spelling);
  NamedStruct& named = found->second;
  if (named.end != 0) return named.id;
  if (std::exchange(named.isBeingParsed, true))
    fail(name.loc, "the type {} contains itself", name.spelling);
  const size_t resume = std::exchange(at, named.body);
  if (!accept("opaque")) {
    const bool isPacked = accept("<");
    types.setFields(named.id, fields(isPacked), isPacked);
  }
  named.end = std::exchange(at, resume);
  return checkSize(named.id, name.loc);
}

SignatureId Parser::intern(Signature signature) {
  for (Parameter& parameter : signature.parameters) {
    if (!parameter.byValue && !parameter.structReturn) parameter.align = 0;
  }
  if (!signature.isVariadic) signature.namedCount = signature.parameters.size();
  return module.signature(signature);
}

size_t Parser::definitionOf(const Token& reference) const {
  const auto found = definitions.find(reference.spelling);
  if (found == definitions.end()) fail(reference.loc, "{} is not defined", reference.spelling);
  return found->second;
}

GlobalId Parser::global() {
  const Token& name = expect(TokenKind::Global, "a global");
  const GlobalId id = module.find(module.names.intern(keyOf(name)));
  if (!id) fail(name.loc, "{} is not defined", name.spelling);
  return id;
}

std::vector<Token> Parser::metadataOperands(const Token& reference) {
  std::vector<Token> operands;
  const size_t resume = std::exchange(at, definitionOf(reference));
  if (accept("!") && accept("{")) {
    list("}", [&] {
      do {
        skipBalanced();
      } while (!sees(",") && !sees("}"));
      operands.push_back(tokens[at - 1]);
    });
  }
  at = resume;
  return operands;
}

// Nothing if the class lies under another compiler's root; no tag for dagcc's root itself.
std::optional<AliasTag> Parser::aliasClass(const Token& reference) {
  const Nesting nesting(*this);
  const std::vector<Token> node = metadataOperands(reference);
  if (node.empty() || node[0].kind != TokenKind::String) return std::nullopt;
  if (node.size() == 1)
    return node[0].content() == kAliasRoot ? std::optional(AliasTag()) : std::nullopt;
  const auto parent = node[1].kind == TokenKind::Metadata ? aliasClass(node[1]) : std::nullopt;
  if (!parent) return std::nullopt;
  return module.aliasTag(module.names.intern(node[0].content()), *parent);
}

std::vector<std::string_view> Parser::scopeList() {
  std::vector<std::string_view> scopes;
  for (const Token& reference : metadataOperands(expect(TokenKind::Metadata, "a metadata node"))) {
    if (reference.kind != TokenKind::Metadata) continue;
    const std::vector<Token> scope = metadataOperands(reference);
    if (scope.size() != 2 || scope[1].kind != TokenKind::Metadata) continue;
    const std::vector<Token> domain = metadataOperands(scope[1]);
    if (domain.size() == 2 && domain[1].content() == kScopeDomain)
      scopes.push_back(reference.spelling);
  }
  return scopes;
}

std::vector<uint32_t> Parser::branchWeights() {
  const std::vector<Token> node = metadataOperands(expect(TokenKind::Metadata, "a metadata node"));
  std::vector<uint32_t> weights;
  if (node.empty() || node[0].content() != kBranchWeights) return weights;
  for (const Token& operand : node) {
    if (operand.kind == TokenKind::String) continue;
    // LLVM prints a weight of 2^31 or more as a negative number.
    const bool isNegative = operand.spelling.starts_with('-');
    uint64_t magnitude = 0;
    if (!parseWhole(operand.spelling.substr(isNegative ? 1 : 0), magnitude) ||
        magnitude > UINT32_MAX)
      fail(operand.loc, "a branch weight must be a 32-bit integer");
    weights.push_back(isNegative ? -magnitude : magnitude);
  }
  return weights;
}

AliasTag Parser::aliasTag() {
  const Token& reference = expect(TokenKind::Metadata, "a metadata node");
  const auto [entry, isNew] = aliasTags_.try_emplace(reference.spelling);
  if (isNew) {
    const std::vector<Token> node = metadataOperands(reference);
    if (node.size() >= 2 && node[1].kind == TokenKind::Metadata)
      entry->second = aliasClass(node[1]).value_or(AliasTag());
  }
  return entry->second;
}

}  // namespace dagcc::ir::text
