// Fills a buffer for each of 20 requests a second, and frees it unless it is told to leak. It stops after five minutes.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
  int leaks = count > 1 && strcmp(arguments[1], "leak") == 0;
  for (int request = 0; request < 6000; request++) {
    char *buffer = malloc(8192);
    memset(buffer, request, 8192);
    if (!leaks) free(buffer);
    usleep(50000);
  }
  return 0;
}
