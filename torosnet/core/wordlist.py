"""The word list, for what people say aloud: join codes and key fingerprints."""

import re
import secrets
import unicodedata
from functools import lru_cache

from torosnet.core import crypto

KEY_WORDS = 6
CODE_WORDS = 3

# One for each value of a byte. They are part of the protocol, so they never change.
_LIST = """
abeja abrigo aceite agua aguja ajo alfombra almendra amigo ancla anillo antena arco ardilla
arena arroz azul bandera barco bigote blanco boca bolsa bosque brazo bruja burro caballo cabra
cactus cadena caja calle cama camino campana canela canoa caracol carta castillo cebolla cereza
cielo ciruela cisne clavo coche cofre cohete collar cometa conejo copa corona cuadro cubo
cuchara cuerda cueva dado dedo diente disco domingo ducha duende dulce eco elefante enero erizo
escoba espada espejo estrella falda faro feria fideo fiesta flauta flecha flor foca foto fresa
fruta fuego fuente gafas galleta gallo ganso gato gigante globo gorila gorro gota granja grillo
guante guitarra iguana invierno isla jarra jaula jinete jirafa joya juego jueves julio koala
ladrillo lago lata leche lechuga lente letra libro limonada lince llama llave lluvia lobo loro
luna lupa luz madera maleta mango mano manzana mapa mariposa martillo menta mesa miel molino
moneda mono monte mosca moto museo naranja nariz nido niebla nieve noche norte nube nudo nuez
nutria ojo oliva olla oreja oro oruga oso oveja palma paloma pan panda papel parque patata pato
payaso peine pelota pepino perla perro pez piano piedra pimienta pincel pino pirata planeta
plata playa pluma postre pozo puente puerta pulpo puma queso radio regalo reina reloj remo roble
roca rojo rosa rueda sapo selva semilla silla sirena sol sombra sopa sur tambor tarde taza techo
tenedor tierra tigre tijera tiza tomate toro torre tortuga tren trigo trompeta trueno turista
uva vaca vapor vela ventana verano verde viaje viento yate yema yogur zafiro zapato zorro zumo
"""
WORDS = tuple(_LIST.split())


@lru_cache(maxsize=1024)
def key_words(key: str) -> str:
    """A key as a few words, for two people to compare."""
    fingerprint = bytes.fromhex(crypto.digest("words", bytes.fromhex(key)))
    return " ".join(WORDS[byte] for byte in fingerprint[:KEY_WORDS])


def new_code() -> str:
    words = (secrets.choice(WORDS) for _ in range(CODE_WORDS))
    return "-".join([str(1 + secrets.randbelow(99)), *words])


def read_code(typed: str) -> str:
    """A typed code, normalised: no capitals or accents, and hyphens between its parts."""
    letters = unicodedata.normalize("NFKD", typed.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall(r"[^\W_]+", unaccented))


def channel(code: str) -> str:
    """The number that starts a code. It is public, and only tells games or teams apart."""
    return code.partition("-")[0]
