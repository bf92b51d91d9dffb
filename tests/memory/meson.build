# The linker sends the library's calls of these functions through watched_heap.c.
watched = []
foreach function : ['malloc', 'calloc', 'realloc', 'posix_memalign', 'free', 'pthread_create']
  watched += '-Wl,--wrap=' + function
endforeach

test('memory', executable('test-memory', 'test_batch.c', 'test_limits.c', 'test_memory.c',
                          'test_pivoting.c', 'watched_heap.c', link_args: watched,
                          dependencies: on_emulator),
     suite: 'emulated', timeout: 300)
