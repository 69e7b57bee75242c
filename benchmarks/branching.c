/* Ten million games of branching dice, one roll at a time. Prints the mean length. */
#include <stdint.h>
#include <stdio.h>

int main(void) {
    const int faces[6] = {0, 0, 0, 0, 2, 3}, games = 10000000;
    uint64_t state = 88172645463325252u, rolls = 0;
    for (int game = 0; game < games; game++)
        for (int dice = 5; dice; rolls++) {
            int total = 0;
            while (dice--) {
                state ^= state << 13, state ^= state >> 7, state ^= state << 17;
                total += faces[(state >> 32) * 6 >> 32];
            }
            dice = total;
        }
    printf("%f\n", (double)rolls / games);
}
