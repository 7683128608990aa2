/* The members of `struct stat` or `struct stat64`. __WIDE says whether offsets have 64 bits. */
#if defined __sw_64__
  dev_t st_dev;
  __ino64_t st_ino;
  dev_t st_rdev;
  __off64_t st_size;
#if __WIDE
  __blkcnt64_t st_blocks;
#else
  blkcnt_t st_blocks;
  int __pad;
#endif
  mode_t st_mode;
  uid_t st_uid;
  gid_t st_gid;
  blksize_t st_blksize;
  nlink_t st_nlink;
  struct timespec st_atim, st_mtim, st_ctim;
  long __reserved[3];
#elif defined __riscv
  dev_t st_dev;
  ino_t st_ino;
  mode_t st_mode;
  nlink_t st_nlink;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev, __pad1;
  off_t st_size;
  blksize_t st_blksize;
  blkcnt_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
  int __reserved[2];
#elif __DAGCC_TIME64
  dev_t st_dev;
  __ino64_t st_ino;
  mode_t st_mode;
  nlink_t st_nlink;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev;
  __off64_t st_size;
  blksize_t st_blksize;
  __blkcnt64_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
#elif __WIDE
  dev_t st_dev;
  int __pad1[2];
  mode_t st_mode;
  nlink_t st_nlink;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev;
  int __pad2;
  __off64_t st_size;
  blksize_t st_blksize;
  __blkcnt64_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
  __ino64_t st_ino;
#else
  dev_t st_dev;
  int __pad1;
  ino_t st_ino;
  mode_t st_mode;
  nlink_t st_nlink;
  uid_t st_uid;
  gid_t st_gid;
  dev_t st_rdev;
  int __pad2;
  off_t st_size;
  blksize_t st_blksize;
  blkcnt_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
  long __reserved[2];
#endif
#undef __WIDE
