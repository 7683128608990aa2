; The combine rules on floats, vectors, memory and control flow. Z3 proves those on integers.
; RUN: %dagcc opt --passes=combine --verify -Rpass=combine %s 2>%t | %check %s
; RUN: %check %s --check-prefix=RULE <%t

@table = constant [3 x i16] [i16 1, i16 2, i16 3], align 8
@pointers = constant [1 x ptr] [ptr getelementptr (i8, ptr @table, i32 2)]
@replaceable = weak constant i32 7
@variable = global [8 x i8] zeroinitializer, align 8

; RULE-DAG: applied 'undefined-is-zero'
; CHECK-LABEL: @undefined(
; CHECK-NEXT: ret i32 %x
define i32 @undefined(i32 %x) {
  %wide = zext i8 undef to i32
  %r = or i32 %x, %wide
  ret i32 %r
}

; RULE-DAG: applied 'phi-of-one-value'
; RULE-DAG: applied 'branch-on-negation'
; CHECK-LABEL: @control(
; CHECK:       br i1 %c, label %join, label %arm
; CHECK:       %late = phi i32 [ undef, %entry ], [ %inner, %arm ]
; CHECK-NEXT:  add i32 %x, %late
define i32 @control(i1 %c, i32 %x) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %arm, label %join
arm:
  %inner = mul i32 %x, %x
  br label %join
join:
  %early = phi i32 [ undef, %entry ], [ %x, %arm ]
  %late = phi i32 [ undef, %entry ], [ %inner, %arm ]
  %r = add i32 %early, %late
  ret i32 %r
}

; RULE-DAG: applied 'merge-bitcasts'
; RULE-DAG: applied 'bitcast-to-own-type'
; RULE-DAG: applied 'bitcast-of-zero'
; CHECK-LABEL: @bitcasts(
; CHECK-NEXT: ret <2 x i32> %v
define <2 x i32> @bitcasts(<2 x i32> %v) {
  %there = bitcast <2 x i32> %v to double
  %back = bitcast double %there to <2 x i32>
  %zero = bitcast i64 0 to <2 x i32>
  %r = add <2 x i32> %back, %zero
  ret <2 x i32> %r
}

; RULE-DAG: applied 'member-just-inserted'
; RULE-DAG: applied 'member-of-zero'
; RULE-DAG: applied 'member-of-undefined'
; CHECK-LABEL: @members(
; CHECK-NEXT: ret i32 %x
define i32 @members(i32 %x) {
  %pair = insertvalue [2 x i32] zeroinitializer, i32 %x, 1
  %first = extractvalue [2 x i32] %pair, 0
  %second = extractvalue [2 x i32] %pair, 1
  %any = extractvalue [2 x i32] undef, 0
  %sum = add i32 %second, %first
  %r = add i32 %any, %sum
  ret i32 %r
}

; RULE-DAG: applied 'lane-into-constant'
; RULE-DAG: applied 'lane-of-shuffle'
; RULE-DAG: applied 'lane-just-inserted'
; RULE-DAG: applied 'lane-of-constant'
; CHECK-LABEL: @lanes(
; CHECK-NEXT: %r = add i32 %x, 9
define i32 @lanes(i32 %x, <2 x i32> %v) {
  %constant = insertelement <2 x i32> <i32 1, i32 2>, i32 9, i32 1
  %mixed = insertelement <2 x i32> %constant, i32 %x, i32 0
  %shuffled = shufflevector <2 x i32> %v, <2 x i32> %mixed, <2 x i32> <i32 3, i32 2>
  %nine = extractelement <2 x i32> %shuffled, i32 0
  %same = extractelement <2 x i32> %shuffled, i32 1
  %r = add i32 %same, %nine
  ret i32 %r
}

; RULE-DAG: applied 'load-of-constant'
; CHECK-LABEL: @constants(
; CHECK-NEXT: %weak = load i32, ptr @replaceable
; CHECK-NEXT: %r = add i32 %weak, 196610
define i32 @constants() {
  %address = load ptr, ptr @pointers
  %pair = load i32, ptr %address, align 2
  %weak = load i32, ptr @replaceable
  %r = add i32 %weak, %pair
  ret i32 %r
}

; RULE-DAG: applied 'store-of-undefined'
; RULE-DAG: applied 'empty-block'
; RULE-DAG: applied 'block-as-scalar'
; RULE-DAG: applied 'raise-alignment'
; CHECK-LABEL: @blocks(
; CHECK-NEXT: [[WORD:%.*]] = load i32, ptr %p, align 1
; CHECK-NEXT: store i32 [[WORD]], ptr @variable, align 4
; CHECK-NEXT: store i16 257, ptr %p, align 1
; CHECK-NEXT: ret void
define void @blocks(ptr %p) {
  store i32 undef, ptr %p
  call void @llvm.memset.p0.i32(ptr %p, i8 1, i32 0, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr @variable, ptr %p, i32 4, i1 false)
  call void @llvm.memset.p0.i32(ptr %p, i8 1, i32 2, i1 false)
  ret void
}

; Only where a misaligned word would cost more.
; RUN: %dagcc opt --target=sunway --passes=combine --verify -Rpass=combine %s 2>&1 | %check %s --check-prefix=WORDS
; WORDS-DAG: applied 'align-for-words'
; WORDS-DAG: @literal = private constant {{.*}}, align 8
; WORDS-DAG: %text = alloca [12 x i8], align 8
; CHECK-LABEL: @copied(
; CHECK-NEXT: %text = alloca [12 x i8], align 1
@literal = private constant [12 x i8] c"hello world\00", align 1
define void @copied() {
  %text = alloca [12 x i8], align 1
  call void @llvm.memcpy.p0.p0.i32(ptr %text, ptr @literal, i32 12, i1 false)
  call void @blocks(ptr %text)
  ret void
}

; RULE-DAG: applied 'extend-at-load'
; CHECK-LABEL: @extension(
; CHECK:      load i8
; CHECK-NEXT: zext
define i32 @extension(ptr %p) {
  %byte = load i8, ptr %p
  br label %later
later:
  %r = zext i8 %byte to i32
  ret i32 %r
}

; RULE-DAG: applied 'float-zero-does-nothing'
; RULE-DAG: applied 'float-one-does-nothing'
; RULE-DAG: applied 'float-double-by-adding'
; RULE-DAG: applied 'float-multiply-by-reciprocal'
; Adding +0 changes -0, and a third has no exact form.
; CHECK-LABEL: @float_constants(
; CHECK-NEXT: %c = fadd double %x, %x
; CHECK-NEXT: %d = fmul double %c, 0.25
; CHECK-NEXT: %e = fadd double %d, 0.0
; CHECK-NEXT: %f = fdiv double %e, 3.0
define double @float_constants(double %x) {
  %a = fadd double %x, -0.0
  %b = fmul double %a, 1.0
  %c = fmul double %b, 2.0
  %d = fdiv double %c, 4.0
  %e = fadd double %d, 0.0
  %f = fdiv double %e, 3.0
  ret double %f
}

; RULE-DAG: applied 'float-negate-twice'
; RULE-DAG: applied 'float-add-negation'
; RULE-DAG: applied 'float-subtract-negation'
; CHECK-LABEL: @float_negations(
; CHECK-NEXT: %a = fsub double %y, %x
; CHECK-NEXT: %b = fadd double %a, %x
; CHECK-NEXT: %c = fmul double %b, %x
define double @float_negations(double %x, double %y) {
  %minus = fneg double %x
  %plus = fneg double %minus
  %a = fadd double %minus, %y
  %b = fsub double %a, %minus
  %c = fmul double %b, %plus
  ret double %c
}

; RULE-DAG: applied 'float-round-trip'
; RULE-DAG: applied 'float-narrow-arithmetic'
; RULE-DAG: applied 'float-narrow-unary'
; RULE-DAG: applied 'float-narrow-compare'
; RULE-DAG: applied 'float-convert-unextended'
; 0.1 is not a float, so that comparison has to stay wide.
; CHECK-LABEL: @float_narrowing(
; CHECK-DAG: %a = fmul float %x, 1.5
; CHECK-DAG: %b = fneg float %x
; CHECK-DAG: %c = fcmp olt float %x, 0.5
; CHECK-DAG: %d = fcmp olt double %wide, 0.1
; CHECK-DAG: %e = fptosi float %x to i32
; CHECK:     call void @use(float %x, float %a
define void @float_narrowing(float %x) {
  %wide = fpext float %x to double
  %same = fptrunc double %wide to float
  %product = fmul double %wide, 1.5
  %a = fptrunc double %product to float
  %minus = fneg double %wide
  %b = fptrunc double %minus to float
  %c = fcmp olt double %wide, 0.5
  %d = fcmp olt double %wide, 0.1
  %e = fptosi double %wide to i32
  call void @use(float %same, float %a, float %b, i1 %c, i1 %d, i32 %e)
  ret void
}
declare void @use(float, float, float, i1, i1, i32)

; RULE-DAG: applied 'never-below-zero'
; CHECK-LABEL: @squares(
; CHECK-NEXT: ret i1 false
define i1 @squares(double %x, double %y) {
  %xx = fmul double %x, %x
  %yy = fmul double %y, %y
  %sum = fadd double %xx, %yy
  %below = fcmp olt double %sum, 0.0
  ret i1 %below
}

; CHECK-LABEL: @product(
; CHECK: fcmp olt
define i1 @product(double %x, double %y) {
  %xx = fmul double %x, %x
  %xxy = fmul double %xx, %y
  %below = fcmp olt double %xxy, 0.0
  ret i1 %below
}

; RUN: %dagcc opt --target=sunway --passes=combine -Rpass=combine %s 2>&1 | %check %s --check-prefix=SW
; SW: applied 'load-as-float'
; SW-LABEL: define double @reinterpreted(
; SW-NEXT: load double
; CHECK-LABEL: @reinterpreted(
; CHECK-NEXT: load i64
define double @reinterpreted(ptr %p) {
  %bits = load i64, ptr %p, align 8
  store i64 0, ptr %p, align 8
  %r = bitcast i64 %bits to double
  ret double %r
}

; CHECK-LABEL: @magnitude(
; CHECK-NEXT: ret i1 false
declare double @llvm.fabs.f64(double)
define i1 @magnitude(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %below = fcmp olt double %size, 0.0
  ret i1 %below
}
