/* A folder's entries, a file's times and locks, and the time that the process has used. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

static void files(const char *path) {
  int first = creat(path, 0600), second = open(path, O_RDONLY);
  printf("%d", flock(first, LOCK_EX));
  printf(" %d", flock(second, LOCK_SH | LOCK_NB) < 0 && errno == EAGAIN);
  close(first);
  printf(" %d\n", flock(second, LOCK_SH | LOCK_NB));
  struct stat status;
  utime(path, &(struct utimbuf){.actime = 1000, .modtime = 2000});
  fstat(second, &status);
  printf("%ld %ld", (long)status.st_atime, (long)status.st_mtime);
  utime(path, NULL);
  fstat(second, &status);
  printf(" %d\n", status.st_mtime > 2000);
  unlink(path);
}

/* Not the working folder: a 64-bit host may give its entries numbers too large for ARM's. */
static void folders(void) {
  DIR *folder = opendir("/proc/self/fdinfo");
  for (int round = 0; round < 2; round++, rewinddir(folder)) {
    int found = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
      found += !strcmp(entry->d_name, "..") && entry->d_type == DT_DIR;
      found += !strcmp(entry->d_name, "1") && entry->d_type == DT_REG;
    }
    printf("%d ", found);
  }
  printf("%d", closedir(folder));
  printf(" %d\n", opendir("absent") == NULL && errno == ENOENT);
}

static void clocks(void) {
  while (clock() < CLOCKS_PER_SEC / 20) {}
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  long micros = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
                usage.ru_stime.tv_usec;
  struct tms ticks;
  times(&ticks);
  printf("%d %d", micros >= 40000, (ticks.tms_utime + ticks.tms_stime) * 50 >= sysconf(_SC_CLK_TCK));
  struct timeb now;
  time_t before = time(NULL);
  ftime(&now);
  printf(" %d", now.time >= before && now.millitm < 1000);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  printf(" %d %d\n", files.rlim_cur > 2, setrlimit(RLIMIT_NOFILE, &files));
}

int main(void) { files("system.tmp"), folders(), clocks(); }
