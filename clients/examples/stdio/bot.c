// Plays the move that takes the most cards: cc -o bot bot.c && scopa ladder stdio:./bot greedy
#include <stdio.h>
#include <string.h>

int main(void) {
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0; fflush(stdout)) {
        char *moves = strchr(strstr(line, "\"legal_moves\""), '['), *best = "";
        *strchr(moves, ']') = '\0';
        for (char *move = strtok(moves, "[\", "); move; move = strtok(NULL, "\", "))
            if (strlen(move) > strlen(best)) best = move;
        if (*best) puts(best);
    }
}
