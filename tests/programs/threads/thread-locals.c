/* Each model of thread-local storage gives every thread its own, correctly aligned, copy. */
#include <pthread.h>
#include <stdint.h>

#include "../language/check.h"

#define MODEL(name) __attribute__((tls_model(name)))
__thread int general MODEL("global-dynamic") = 1;
static __thread short localDynamic[3] MODEL("local-dynamic") = {0, 2};
__thread long long initialExec MODEL("initial-exec") = 3;
static __thread char localExec[70000] MODEL("local-exec");
static _Thread_local _Alignas(64) double aligned;

static void *use(void *other) {
  static __thread const char *name = "unset";
  CHECK(general == 1 && localDynamic[1] == 2 && initialExec == 3 && localExec[69999] == 0);
  CHECK(strcmp(name, "unset") == 0 && (uintptr_t)HIDE(&aligned) % 64 == 0 && &general != other);
  for (int i = 0; i < 3; i++) localDynamic[i] += general++;
  initialExec = localExec[69999] = 9;
  name = "set";
  return NULL;
}

int main(void) {
  use(NULL);
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, use, &general);
    pthread_join(thread, NULL);
  }
  CHECK(general == 4 && localDynamic[1] == 4 && initialExec == 9 && localExec[69999] == 9);
  return failures;
}
