// What an attribute or a flag promises to report is reported.
// RUN: %exits 1 %dagcc -fsyntax-only -Wvla -Wformat=2 -Wunknown-pragmas %s 2>&1 | grep -v '^ ' | %check %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: %exits 1 %dagcc -DCALLS -O2 -S %s -o /dev/null 2>&1 | grep -v '^ ' | %check %s --check-prefix=CALLS --implicit-check-not=error:
// RUN: %exits 1 %dagcc -DCALLS -O0 -S %s -o /dev/null 2>&1 | grep -c error: | grep -x 1
#ifndef CALLS
int printf(const char *, ...);
const char *translated(const char *) __attribute__((format_arg(1)));
__attribute__((unavailable("use g"))) void gone(void);
__attribute__((deprecated)) typedef int old_type;
struct __attribute__((unavailable)) old_tag { int fine; };
struct record { int old_member __attribute__((deprecated("why"))); };
enum { OLD __attribute__((deprecated)) };
__attribute__((warn_unused_result)) int checked(void);
__attribute__((deprecated)) int also_old(void) { return OLD; }

void f(char *text, struct record *r, int n) {
  gone();             // CHECK: [[@LINE]]:3: error: 'gone' is unavailable: use g
  old_type a;         // CHECK: [[@LINE]]:3: warning: 'old_type' is deprecated [-Wdeprecated-declarations]
  struct old_tag *b;  // CHECK: [[@LINE]]:10: error: 'old_tag' is unavailable
  n = r->old_member;  // CHECK: [[@LINE]]:{{.*}} warning: 'old_member' is deprecated: why
  n = OLD;            // CHECK: [[@LINE]]:7: warning: 'OLD' is deprecated
  checked();          // CHECK: [[@LINE]]:{{.*}} warning: the result of this call must be used [-Wunused-result]
  int c[n];           // CHECK: [[@LINE]]:9: warning: this array has a variable length [-Wvla]
  printf(text);       // CHECK: [[@LINE]]:10: warning: {{.*}} [-Wformat-security]
  printf(text, n);    // CHECK: [[@LINE]]:10: warning: {{.*}} [-Wformat-nonliteral]
  static const char fixed[] = "fixed";
  printf(fixed), printf(n ? "a" : "b"), printf(translated("c"));
}
// CHECK: [[@LINE+1]]:{{.*}} warning: unknown pragma 'packed' is ignored [-Wunknown-pragmas]
#pragma packed
// CHECK: [[@LINE+1]]:{{.*}} error: dagcc has no warning '-Wpadded' to make an error
#pragma GCC diagnostic error "-Wpadded"

#else
__attribute__((error("too small"))) void failed(void);
__attribute__((warning("slow"))) void slow(void);
static inline void require(int holds) { if (!holds) failed(); }
// A call that optimization removes does not count.
void passes(void) { require(2 > 1); }
struct pair { int a, b; };
void chooses(void) { switch (sizeof(struct pair)) { case 8: break; default: failed(); } }
void fails(int n) {
  slow();  // CALLS: [[@LINE]]:{{.*}} warning: 'slow' is called: slow [-Wattribute-warning]
  require(n);  // CALLS: error: 'failed' must not be called: too small
}
#endif
