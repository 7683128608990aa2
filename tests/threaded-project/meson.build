project('pool', 'c', default_options: ['c_std=c17', 'warning_level=2', 'werror=true'])

cc = meson.get_compiler('c')
configure_file(output: 'config.h', configuration: {
  'HAVE_PTHREAD_CREATE': cc.has_function('pthread_create'),
  'HAVE_NO_SUCH_FUNCTION': cc.has_function('no_such_function'),
  'HAVE_FSPLIT_NONSENSE': cc.has_argument('-fsplit-nonsense'),
})

pool = shared_library('pool', 'pool.c', dependencies: dependency('threads'),
                      gnu_symbol_visibility: 'hidden', install: true)
executable('sum', 'main.c', 'triple.S', link_with: pool, install: true)
