# The inputs that generator.cpp makes.
/[0-9]([+*][0-9]){0,5}/
"END"
