// The table of NEON's intrinsics. A row gives a family its names, its prototype and its meaning.
#include "targets/armv7/neon/intrinsics.h"

#include <charconv>

#include "support/text.h"
#include "targets/armv7/neon/operations.h"

namespace dagcc::armv7::neon {
namespace {

using ir::IntrinsicParameter;

struct Family {
  std::string_view name;   // Between the `v` and the lane type. See names.h.
  std::string_view lanes;  // The lane types that it has.
  // A letter for the result, and one for each parameter:
  //
  //     v     a vector: a q register if the name has `q`, else a d register
  //     d, q  always that register            #  a tuple of `v`          2  a pair of `v`
  //     w     a q register of wider lanes     h  a d register of narrower lanes; H, unsigned ones
  //     p     like `v`, with wider lanes      s, u, f  like `v`, of that kind
  //     i     like `v`, but never polynomial  t  the other type that the name has
  //     e     one lane       x  a uint64_t    c, m  a pointer to constant or mutable lanes
  //     l     a lane number of the vector before it                      -  void
  //     <     0 to the lane's width less one  >  1 to its width
  //     L     0 to its width                  N  1 to half its width
  std::string_view prototype;
  // The parameters are a, b, c and d. A function is in meanings.cpp, or else in operations.h.
  std::string_view meaning;
};

constexpr std::string_view kSigned = "s8 s16 s32", kBytes = "s8 u8 p8", kFloat = "f32";
constexpr std::string_view kNarrow = "s8 s16 s32 u8 u16 u32";
constexpr std::string_view kNarrowOrFloat = "s8 s16 s32 u8 u16 u32 f32";
constexpr std::string_view kWide = "s16 s32 s64 u16 u32 u64", kWideSigned = "s16 s32 s64";
constexpr std::string_view kIntegers = "s8 s16 s32 s64 u8 u16 u32 u64";
constexpr std::string_view kNumbers = "s8 s16 s32 s64 u8 u16 u32 u64 f32";
constexpr std::string_view kFactors = "s16 s32 u16 u32", kFactorsOrFloat = "s16 s32 u16 u32 f32";
constexpr std::string_view kFractions = "s16 s32";
constexpr std::string_view kBits = "s8 s16 s32 s64 u8 u16 u32 u64 p8 p16";
constexpr std::string_view kBelow64 = "s8 s16 s32 u8 u16 u32 p8 p16 f32";
constexpr std::string_view kAll = "s8 s16 s32 s64 u8 u16 u32 u64 p8 p16 f32";

// clang-format off
constexpr Family kFamilies[] = {
    {"add*",     kNumbers,  "vvv", "add(a, b)"},
    {"sub*",     kNumbers,  "vvv", "sub(a, b)"},
    {"addl",     kNarrow,   "wdd", "add(widen(a), widen(b))"},
    {"subl",     kNarrow,   "wdd", "sub(widen(a), widen(b))"},
    {"addw",     kNarrow,   "wwd", "add(a, widen(b))"},
    {"subw",     kNarrow,   "wwd", "sub(a, widen(b))"},
    {"hadd*",    kNarrow,   "vvv", "vhadd?(a, b)"},
    {"rhadd*",   kNarrow,   "vvv", "vrhadd?(a, b)"},
    {"hsub*",    kNarrow,   "vvv", "vhsub?(a, b)"},
    {"qadd*",    kIntegers, "vvv", "?add.sat(a, b)"},
    {"qsub*",    kIntegers, "vvv", "?sub.sat(a, b)"},
    {"addhn",    kWide,     "hqq", "topHalves(add(a, b))"},
    {"subhn",    kWide,     "hqq", "topHalves(sub(a, b))"},
    {"raddhn",   kWide,     "hqq", "vraddhn(a, b)"},
    {"rsubhn",   kWide,     "hqq", "vrsubhn(a, b)"},
    {"abd*",     kNarrowOrFloat, "vvv",  "vabd?(a, b)"},
    {"abdl",     kNarrow,        "wdd",  "zext(vabd?(a, b))"},
    {"aba*",     kNarrow,        "vvvv", "add(a, vabd?(b, c))"},
    {"abal",     kNarrow,        "wwdd", "add(a, zext(vabd?(b, c)))"},
    {"abs*",     "s8 s16 s32 f32", "vv", "abs(a)"},
    {"neg*",     "s8 s16 s32 f32", "vv", "neg(a)"},
    {"qabs*",    kSigned,   "vv",  "vqabs(a)"},
    {"qneg*",    kSigned,   "vv",  "vqneg(a)"},
    {"max*",     kNarrow,   "vvv", "max(a, b)"},
    {"min*",     kNarrow,   "vvv", "min(a, b)"},
    {"max*",     kFloat,    "vvv", "vmaxs(a, b)"},
    {"min*",     kFloat,    "vvv", "vmins(a, b)"},

    {"mul*",      kNarrowOrFloat,  "vvv",   "mul(a, b)"},
    {"mul*_n",    kFactorsOrFloat, "vve",   "mul(a, splat(b))"},
    {"mul*_lane", kFactorsOrFloat, "vvdl",  "mul(a, dup(b, c))"},
    {"mla*",      kNarrowOrFloat,  "vvvv",  "add(a, mul(b, c))"},
    {"mla*_n",    kFactorsOrFloat, "vvve",  "add(a, mul(b, splat(c)))"},
    {"mla*_lane", kFactorsOrFloat, "vvvdl", "add(a, mul(b, dup(c, d)))"},
    {"mls*",      kNarrowOrFloat,  "vvvv",  "sub(a, mul(b, c))"},
    {"mls*_n",    kFactorsOrFloat, "vvve",  "sub(a, mul(b, splat(c)))"},
    {"mls*_lane", kFactorsOrFloat, "vvvdl", "sub(a, mul(b, dup(c, d)))"},
    {"mull",      kNarrow,  "wdd",   "vmull?(a, b)"},
    {"mull_n",    kFactors, "wde",   "vmull?(a, splat(b))"},
    {"mull_lane", kFactors, "wddl",  "vmull?(a, dup(b, c))"},
    {"mlal",      kNarrow,  "wwdd",  "add(a, vmull?(b, c))"},
    {"mlal_n",    kFactors, "wwde",  "add(a, vmull?(b, splat(c)))"},
    {"mlal_lane", kFactors, "wwddl", "add(a, vmull?(b, dup(c, d)))"},
    {"mlsl",      kNarrow,  "wwdd",  "sub(a, vmull?(b, c))"},
    {"mlsl_n",    kFactors, "wwde",  "sub(a, vmull?(b, splat(c)))"},
    {"mlsl_lane", kFactors, "wwddl", "sub(a, vmull?(b, dup(c, d)))"},
    {"mul*",      "p8",     "vvv",   "vmulp(a, b)"},
    {"mull",      "p8",     "wdd",   "vmullp(a, b)"},
    {"qdmulh*",       kFractions, "vvv",   "vqdmulh(a, b)"},
    {"qdmulh*_n",     kFractions, "vve",   "vqdmulh(a, splat(b))"},
    {"qdmulh*_lane",  kFractions, "vvdl",  "vqdmulh(a, dup(b, c))"},
    {"qrdmulh*",      kFractions, "vvv",   "vqrdmulh(a, b)"},
    {"qrdmulh*_n",    kFractions, "vve",   "vqrdmulh(a, splat(b))"},
    {"qrdmulh*_lane", kFractions, "vvdl",  "vqrdmulh(a, dup(b, c))"},
    {"qdmull",        kFractions, "wdd",   "vqdmull(a, b)"},
    {"qdmull_n",      kFractions, "wde",   "vqdmull(a, splat(b))"},
    {"qdmull_lane",   kFractions, "wddl",  "vqdmull(a, dup(b, c))"},
    {"qdmlal",        kFractions, "wwdd",  "?add.sat(a, vqdmull(b, c))"},
    {"qdmlal_n",      kFractions, "wwde",  "?add.sat(a, vqdmull(b, splat(c)))"},
    {"qdmlal_lane",   kFractions, "wwddl", "?add.sat(a, vqdmull(b, dup(c, d)))"},
    {"qdmlsl",        kFractions, "wwdd",  "?sub.sat(a, vqdmull(b, c))"},
    {"qdmlsl_n",      kFractions, "wwde",  "?sub.sat(a, vqdmull(b, splat(c)))"},
    {"qdmlsl_lane",   kFractions, "wwddl", "?sub.sat(a, vqdmull(b, dup(c, d)))"},

    {"padd",     kNarrowOrFloat, "ddd", "vpadd(a, b)"},
    {"pmax",     kNarrowOrFloat, "ddd", "vpmax?(a, b)"},
    {"pmin",     kNarrowOrFloat, "ddd", "vpmin?(a, b)"},
    {"paddl*",   kNarrow,   "pv",  "vpaddl?(a)"},
    {"padal*",   kNarrow,   "ppv", "vpadal?(a, b)"},
    {"recpe*",   "u32 f32", "vv",  "vrecpe(a)"},
    {"rsqrte*",  "u32 f32", "vv",  "vrsqrte(a)"},
    {"recps*",   kFloat,    "vvv", "vrecps(a, b)"},
    {"rsqrts*",  kFloat,    "vvv", "vrsqrts(a, b)"},

    {"ceq*",  "s8 s16 s32 u8 u16 u32 p8 f32", "uvv", "equal(a, b)"},
    {"cgt*",  kNarrowOrFloat, "uvv", "greater(a, b)"},
    {"clt*",  kNarrowOrFloat, "uvv", "greater(b, a)"},
    {"cge*",  kNarrowOrFloat, "uvv", "atLeast(a, b)"},
    {"cle*",  kNarrowOrFloat, "uvv", "atLeast(b, a)"},
    {"cagt*", kFloat,         "uvv", "vacgt(a, b)"},
    {"calt*", kFloat,         "uvv", "vacgt(b, a)"},
    {"cage*", kFloat,         "uvv", "vacge(a, b)"},
    {"cale*", kFloat,         "uvv", "vacge(b, a)"},
    {"tst*",  "s8 s16 s32 u8 u16 u32 p8 p16", "uvv", "isNonzero(and(a, b))"},

    {"and*", kIntegers, "vvv", "and(a, b)"},
    {"orr*", kIntegers, "vvv", "or(a, b)"},
    {"eor*", kIntegers, "vvv", "xor(a, b)"},
    {"bic*", kIntegers, "vvv", "and(a, not(b))"},
    {"orn*", kIntegers, "vvv", "or(a, not(b))"},
    {"mvn*", "s8 s16 s32 u8 u16 u32 p8", "vv", "not(a)"},
    {"bsl*", kAll,      "vuvv", "vbsl(bytes(a), bytes(b), bytes(c))"},
    {"cls*", kSigned,   "vv",  "vcls(a)"},
    {"clz*", kNarrow,   "vv",  "leadingZeros(a)"},
    {"cnt*", kBytes,    "vv",  "ones(a)"},

    {"shl*",      kIntegers,   "vvs",  "vshift?(a, b)"},
    {"rshl*",     kIntegers,   "vvs",  "vrshift?(a, b)"},
    {"qshl*",     kIntegers,   "vvs",  "vqshift?(a, b)"},
    {"qrshl*",    kIntegers,   "vvs",  "vqrshift?(a, b)"},
    {"shl*_n",    kIntegers,   "vv<",  "shl(a, b)"},
    {"qshl*_n",   kIntegers,   "vv<",  "vqshift?(a, b)"},
    {"qshlu*_n",  "s8 s16 s32 s64", "uv<", "vqshiftsu(a, b)"},
    {"shll_n",    kNarrow,     "wdL",  "shl(widen(a), b)"},
    {"shr*_n",    kIntegers,   "vv>",  "shr(a, b)"},
    {"rshr*_n",   kIntegers,   "vv>",  "vrshift?(a, right(b))"},
    {"sra*_n",    kIntegers,   "vvv>", "add(a, shr(b, c))"},
    {"rsra*_n",   kIntegers,   "vvv>", "add(a, vrshift?(b, right(c)))"},
    {"sli*_n",    kBits,       "vvv<", "vshiftins(a, b, c)"},
    {"sri*_n",    kBits,       "vvv>", "vshiftins(a, b, right(c))"},
    {"shrn_n",    kWide,       "hqN",  "narrow(shr(a, b))"},
    {"rshrn_n",   kWide,       "hqN",  "vrshiftn(a, right(b))"},
    {"qshrn_n",   kWide,       "hqN",  "vqshiftn?(a, right(b))"},
    {"qrshrn_n",  kWide,       "hqN",  "vqrshiftn?(a, right(b))"},
    {"qshrun_n",  kWideSigned, "HqN",  "vqshiftnsu(a, right(b))"},
    {"qrshrun_n", kWideSigned, "HqN",  "vqrshiftnsu(a, right(b))"},

    {"movl",       kNarrow,     "wd",  "widen(a)"},
    {"movn",       kWide,       "hq",  "narrow(a)"},
    {"qmovn",      kWide,       "hq",  "vqmovn?(a)"},
    {"qmovun",     kWideSigned, "Hq",  "vqmovnsu(a)"},
    {"cvt*_s32",   kFloat,      "sv",  "fptosi.sat(a)"},
    {"cvt*_u32",   kFloat,      "uv",  "fptoui.sat(a)"},
    {"cvt*_f32",   "s32 u32",   "fv",  "toFloat(a)"},
    {"cvt*_n_s32", kFloat,      "sv>", "vcvtfp2fxs(a, b)"},
    {"cvt*_n_u32", kFloat,      "uv>", "vcvtfp2fxu(a, b)"},
    {"cvt*_n_f32", "s32 u32",   "fv>", "vcvtfx?2fp(a, b)"},
    {"reinterpret*", kAll,      "tv",  "a"},

    {"create",    kAll, "dx",   "a"},
    {"dup*_n",    kAll, "ve",   "splat(a)"},
    {"mov*_n",    kAll, "ve",   "splat(a)"},
    {"dup*_lane", kAll, "vdl",  "dup(a, b)"},
    {"get*_lane", kAll, "evl",  "get(a, b)"},
    {"set*_lane", kAll, "vevl", "set(a, b, c)"},
    {"get_low",   kAll, "dq",   "half(a, 0)"},
    {"get_high",  kAll, "dq",   "half(a, 1)"},
    {"combine",   kAll, "qdd",  "join(a, b)"},
    {"ext*",      kAll, "vvvl", "slide(a, b, c)"},
    {"rev16*",    kBytes,                    "vv", "reverse(a, 16)"},
    {"rev32*",    "s8 s16 u8 u16 p8 p16",    "vv", "reverse(a, 32)"},
    {"rev64*",    kBelow64, "vv",   "reverse(a, 64)"},
    {"trn*",      kBelow64, "2vv",  "transpose(a, b)"},
    {"zip*",      kBelow64, "2vv",  "zip(a, b)"},
    {"uzp*",      kBelow64, "2vv",  "unzip(a, b)"},
    {"tbl#",      kBytes,   "d#i",  "vtbl#(a, b)"},
    {"tbx#",      kBytes,   "dd#i", "vtbx#(a, b, c)"},

    {"ld1*",      kAll,      "vc",   "load(a)"},
    {"ld1*_dup",  kAll,      "vc",   "splat(loadLane(a))"},
    {"ld1*_lane", kAll,      "vcvl", "set(loadLane(a), b, c)"},
    {"st1*",      kAll,      "-mv",  "store(a, b)"},
    {"st1*_lane", kAll,      "-mvl", "store(a, get(b, c))"},
    {"ld#*",      kBelow64,  "#c",   "vld#(a)"},
    {"ld#_dup",   kBelow64,  "#c",   "vld#dup(a)"},
    {"st#*",      kBelow64,  "-m#",  "vst#(a, b)"},
    {"ld#_lane",  kBytes,    "#c#l", "vld#lane(a, b, c)"},
    {"st#_lane",  kBytes,    "-m#l", "vst#lane(a, b, c)"},
    {"ld#*_lane", "s16 s32 u16 u32 p16 f32", "#c#l", "vld#lane(a, b, c)"},
    {"st#*_lane", "s16 s32 u16 u32 p16 f32", "-m#l", "vst#lane(a, b, c)"},
    // With one lane in a vector, there is nothing to interleave.
    {"ld#",       "s64 u64", "#c",   "load(a)"},
    {"ld#_dup",   "s64 u64", "#c",   "load(a)"},
    {"st#",       "s64 u64", "-m#",  "store(a, b)"},
};

// How the names of other processors' intrinsics start or end, and what they need.
constexpr std::pair<std::string_view, std::string_view> kMissing[] = {
    {"vfma vfms", "the fused multiply-add of VFPv4"},
    {"_f16 _bf16", "half-precision floats"},
    {"vaes vsha1 vsha256 _p64 _p128", "the cryptographic extension of ARMv8"},
    {"vrnd vmaxnm vminnm vcvta vcvtm vcvtn vcvtp vqrdmlah vqrdmlsh vdot_ vdotq_", "ARMv8"},
    {"_f64 vaddv vaddlv vmaxv vminv vqtb vzip1 vzip2 vuzp1 vuzp2 vtrn1 vtrn2 vpaddq_", "AArch64"},
};
// clang-format on

struct Found {
  const Family* family;
  NameParts name;
  Lane lane, other;
};

Lane laneNamed(std::string_view text) {
  Lane lane{text[0], 0};
  std::from_chars(text.data() + 1, text.data() + text.size(), lane.bits);
  return lane;
}

std::optional<Found> find(std::string_view name) {
  const size_t last = name.rfind('_');
  if (!name.starts_with('v') || last == std::string_view::npos) return std::nullopt;
  const std::string_view stem = name.substr(1, last - 1), lane = name.substr(last + 1);
  for (const Family& family : kFamilies) {
    const std::optional<NameParts> parts = matchStart(family.name, stem);
    if (!parts || !listsWord(family.lanes, lane)) continue;
    if (family.prototype[0] != 't' && parts->rest.empty())
      return Found{&family, *parts, laneNamed(lane)};
    const std::string_view other = parts->rest.starts_with('_') ? parts->rest.substr(1) : lane;
    if (family.prototype[0] == 't' && other != lane && listsWord(kAll, other))
      return Found{&family, *parts, laneNamed(lane), laneNamed(other)};
  }
  return std::nullopt;
}

// One of the header's types. A scalar has no lanes.
struct Shape {
  Lane lane;
  unsigned lanes = 0, vectors = 1;
};

Shape shapeFor(char letter, const Found& found) {
  const auto [kind, bits] = found.lane;
  const unsigned own = found.name.isQuad ? 128 : 64;
  const auto filling = [](unsigned size, Lane lane, unsigned vectors = 1) {
    return Shape{lane, size / lane.bits, vectors};
  };
  switch (letter) {
    case 'v': return filling(own, found.lane);
    case 'd': return filling(64, found.lane);
    case 'q': return filling(128, found.lane);
    case '#': return filling(own, found.lane, found.name.count);
    case '2': return filling(own, found.lane, 2);
    case 'w': return filling(128, {kind, bits * 2});
    case 'p': return filling(own, {kind, bits * 2});
    case 'h': return filling(64, {kind, bits / 2});
    case 'H': return filling(64, {'u', bits / 2});
    case 's':
    case 'u':
    case 'f': return filling(own, {letter, bits});
    case 'i': return filling(own, {kind == 'p' ? 'u' : kind, bits});
    case 't': return filling(own, found.other);
    case 'x': return {{'u', 64}};
    default: return {found.lane};
  }
}

std::string typedefOf(Shape shape) {
  const char kind = shape.lane.kind;
  std::string name = kind == 's' ? "int" : kind == 'u' ? "uint" : kind == 'p' ? "poly" : "float";
  append(name, "{}", shape.lane.bits);
  if (shape.lanes != 0) append(name, "x{}", shape.lanes);
  if (shape.vectors != 1) append(name, "x{}", shape.vectors);
  return name + "_t";
}

IntrinsicParameter parameterFor(size_t position, const Found& found) {
  const std::string_view letters = found.family->prototype;
  const int bits = static_cast<int>(found.lane.bits);
  const std::string type = typedefOf(shapeFor(letters[position], found));
  const int lanesBefore = static_cast<int>(shapeFor(letters[position - 1], found).lanes);
  switch (letters[position]) {
    case 'c': return {IntrinsicParameter::ConstPointer, type};
    case 'm': return {IntrinsicParameter::Pointer, type};
    case 'l': return {IntrinsicParameter::Lane, {}, 0, lanesBefore - 1};
    case '<': return {IntrinsicParameter::Count, {}, 0, bits - 1};
    case '>': return {IntrinsicParameter::Count, {}, 1, bits};
    case 'L': return {IntrinsicParameter::Count, {}, 0, bits};
    case 'N': return {IntrinsicParameter::Count, {}, 1, bits / 2};
    default: return {IntrinsicParameter::Value, type};
  }
}

std::optional<ir::IntrinsicPrototype> prototypeOf(std::string_view name) {
  const std::optional<Found> found = find(name);
  if (!found) return std::nullopt;
  const std::string_view letters = found->family->prototype;
  ir::IntrinsicPrototype prototype{letters[0] == '-' ? ""
                                                     : typedefOf(shapeFor(letters[0], *found))};
  for (size_t i = 1; i < letters.size(); ++i)
    prototype.parameters.push_back(parameterFor(i, *found));
  return prototype;
}

std::string_view missingFeature(std::string_view name) {
  const std::string_view last = name.substr(name.rfind('_') + 1);
  const bool isTyped = listsWord(kAll, last) || listsWord("f16 bf16 f64 p64 p128", last);
  if (!name.starts_with('v') || !isTyped) return {};
  for (const auto& [marks, feature] : kMissing) {
    for (const std::string_view mark : splitWords(marks)) {
      if (mark[0] == '_' ? name.find(mark) != name.npos : name.starts_with(mark)) return feature;
    }
  }
  return {};
}

ir::TypeId irTypeOf(ir::Types& types, Shape shape) {
  const ir::TypeId lane = shape.lane.kind == 'f' ? ir::kF32 : types.integer(shape.lane.bits);
  return shape.lanes == 0 ? lane : types.vector(lane, shape.lanes);
}

// As in GCC, a vector of one lane is a `long long` to C. Only in here is it a vector.
Values expand(std::string_view name, ir::Module& module, ir::Builder& build,
              std::span<const ir::ValueId> arguments) {
  Found found = find(name).value();
  const std::string_view letters = found.family->prototype;
  Shape result = shapeFor(letters[0], found);
  if (result.lanes == 1) result.lanes = 0;
  // A float would have to be aligned, which `vld1` and `vst1` do not ask.
  if (name.starts_with("vld1") || name.starts_with("vst1")) found.lane.kind = 'u';
  const auto as = [&](ir::ValueId value, Shape shape) {
    const ir::TypeId type = irTypeOf(module.types, shape);
    return build.function[value].type == type ? value : build.cast(ir::Op::Bitcast, value, type);
  };

  found.name.isUnsigned = found.lane.kind == 'u' || found.lane.kind == 'p';
  Expansion expansion{module, build, found.lane, found.name};
  for (const char letter : letters.substr(1)) {
    const Shape shape = shapeFor(letter, found);
    Values& parameter = expansion.parameters.emplace_back(arguments.first(shape.vectors));
    arguments = arguments.subspan(shape.vectors);
    for (ir::ValueId& value : parameter) value = shape.lanes == 0 ? value : as(value, shape);
  }
  Values results = evaluate(found.family->meaning, expansion);
  for (ir::ValueId& value : results) value = as(value, result);
  return results;
}

}  // namespace

const ir::TargetIntrinsics kIntrinsics{prototypeOf, missingFeature, expand, callByWholeName};

}  // namespace dagcc::armv7::neon
